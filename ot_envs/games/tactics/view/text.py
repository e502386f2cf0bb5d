"""The board in words, as one seat sees it."""

from collections.abc import Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import cast

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.records import scratch
from ot_envs.core.spec import NOBODY, NONE, OVER, Scene

from ..data import catalog
from ..data.mapfile import symbol
from ..data.options import CAMPAIGN, SKIRMISH
from ..data.pack import TacticsPack
from ..data.setup import Setup
from ..rules import actions, events
from ..rules.checks import stands
from ..rules.combat.unseen import as_seen, known_watchers, knows_holder
from ..rules.flow import stages
from ..rules.flow.answers import member
from ..rules.mission.objectives import round_limit
from ..rules.state import CHARGES_SET, MAX_UNITS, OVERRIDDEN, SIDE_SLOTS, State, Unit
from ..rules.terrain.board import (
    CELLS,
    DIRECTIONS,
    SIZE,
    Board,
    cell_at,
    cell_name,
    cell_of,
    row,
)
from ..rules.units import apparent_cell, is_sustaining, knows, roster
from .sight import in_smoke

TacticsScene = Scene[State, Setup, TacticsPack]

_AROUND = 3  # rows of the map, beyond the places on offer
_ANSWERS = (
    "no, and worse", "no", "no, with an opening", "yes, at a cost", "yes", "yes, and better",
)  # fmt: skip
_ACCEPTING = {
    stages.EDGE: "spend Edge",
    stages.DISCIPLINE: "make the next Overwatch cost 1 action",
    stages.CALM: "ignore being Pinned",
    stages.PRESERVE: "spend Pressure",
    stages.COUNTER: "cancel the Alert",
    stages.OBLIGATION: "roll for it",
    stages.BORROWED_GEAR: "return the gear",
}
_KEY = (
    "   A place is column/row. L light and H heavy cover, # wall, + door, / opening,",
    "   D difficult, P platform, R roof, S stairs, lower case toxic, ~ smoke, x body,",
    "   ? contact, O objective, X extraction, * a place on offer",
)


@cache
def _cell_names() -> list[str]:
    return [cell_name(cell) for cell in range(CELLS)]


def side_names(scene: TacticsScene) -> tuple[str, str]:
    return ("red", "blue") if scene.setup.mode == SKIRMISH else ("squad", "enemy")


def unit_name(scene: TacticsScene, slot: int) -> str:
    """A letter for the side and the number that `friend_N` and `foe_N` use."""
    return f"{side_names(scene)[slot // SIDE_SLOTS][0].upper()}{slot % SIDE_SLOTS}"


def names(scene: TacticsScene) -> dict[str, Sequence[str]]:
    return {
        "unit": [unit_name(scene, slot) for slot in range(MAX_UNITS)],
        "side": [name.capitalize() for name in side_names(scene)],
        "cell": _cell_names(),
        "weapon": [weapon.name for weapon in scene.pack.weapons],
        "armor": [armor.name for armor in scene.pack.armor],
        "action": [name.replace("_", " ") for name in actions.ACTIONS.names],
        "signed": [f"{n:+}" for n in range(-events.SIGNED_ZERO, events.SIGNED_ZERO)],
        "stage": stages.NAMES,
        "answer": _ANSWERS,
        "alert": catalog.ALERTS,
        "attribute": catalog.ATTRIBUTES,
        "cause": catalog.CAUSES,
        "evolution": catalog.EVOLUTIONS,
        "happening": catalog.HAPPENINGS,
        "item": catalog.ITEMS,
        "kind": catalog.KINDS,
        "motivation": catalog.MOTIVATIONS,
        "obligation": catalog.OBLIGATIONS,
        "requisition": catalog.REQUISITIONS,
        "scenario": catalog.SCENARIOS,
        "spec": catalog.SPECIALIZATIONS,
        "supply": catalog.SUPPLY_STATES,
    }


def action_name(scene: TacticsScene, verb: int, argument: int) -> str:
    state, pack, task = scene.state, scene.pack, scene.state.task
    unit = state.units[task.unit]
    match verb:
        case actions.FOE | actions.FRIEND:
            slot = member(task, verb, argument)
            return f"{unit_name(scene, slot)} ({catalog.KINDS[state.units[slot].kind]})"
        case actions.SHOOT | actions.DESPERATION | actions.FIRE | actions.CLEAR_JAM:
            deed = actions.ACTIONS.names[verb].removesuffix("_primary").replace("_", " ")
            hand = catalog.HAND_NAMES[argument]
            return f"{deed} {hand} ({pack.weapons[unit.weapons[argument]].name})"
        case actions.PLACE:
            return f"at {cell_name(cell_of(state.origin, argument))}"
        case actions.DIRECTION:
            return DIRECTIONS[argument]
        case actions.DOOR:
            return f"door at {cell_name(state.board.doors[argument])}"
        case actions.ACCEPT:
            return _ACCEPTING[task.stage]
        case actions.SPECIALIZE:
            return catalog.SPECIALIZATIONS[unit.kind * catalog.SPECS_PER_CLASS + argument]
        case actions.WEAPON:
            return f"take {pack.weapons[argument].name}"
        case actions.ARMOR:
            return f"wear {pack.armor[argument].name}"
        case actions.OWE:
            return f"obligation {argument + 1}: {catalog.OBLIGATIONS[argument]}"
        case _:
            return actions.ACTIONS.names[verb + argument].replace("_", " ")


def describe(scene: TacticsScene, seat: int) -> str:
    lines = [*headlines(scene, seat), *_map(scene, seat, range(SIZE)), *_KEY]
    for unit in known_units(scene, seat):
        lines += _unit_line(scene, unit, seat), f"    {', '.join(loadout(scene, unit))}"
    return "\n".join([*lines, *_reminders(scene), status(scene, seat)])


def glance(scene: TacticsScene, seat: int) -> str:
    """The rows of the map in which a place is chosen, and the units that the question is about."""
    state, task = scene.state, scene.state.task
    if state.to_move != seat:
        return "\n".join(headlines(scene, seat))
    cells, units = offered_cells(scene, seat), known_units(scene, seat)
    if task.stage == stages.TARGET and actions.NEEDS[task.action] >= actions.A_DIRECTION:
        cells = {state.units[task.unit].cell}
    lines = [". ".join(headlines(scene, seat))]
    if rows := sorted(map(row, cells)):
        lines += _map(
            scene, seat, range(max(rows[0] - _AROUND, 0), min(rows[-1] + _AROUND + 1, SIZE))
        )
    if task.stage not in stages.SIDE_WIDE:
        unit = as_seen(state.units[task.unit], seat, scratch(Unit))
        lines.append(f"{_unit_line(scene, unit, seat)}; {', '.join(loadout(scene, unit))}")
    else:
        lines += [*(_unit_line(scene, unit, seat) for unit in units), *_reminders(scene)]
    return "\n".join(lines)


def _unit_line(scene: TacticsScene, unit: Unit, seat: int) -> str:
    return f"{title(scene, unit)}: {', '.join(condition(scene, unit, seat))}"


def _reminders(scene: TacticsScene) -> Iterator[str]:
    state, mission, campaign = scene.state, scene.state.mission, scene.state.campaign
    if campaign.obligation != NONE:
        yield f"Obligation: {catalog.OBLIGATIONS[campaign.obligation]}"
    if campaign.requisition != NONE:
        yield f"Requisition: {catalog.REQUISITIONS[campaign.requisition]}"
    if mission.turn and state.present and mission.hurried != NONE:
        yield f"Priority lost by {side_names(scene)[mission.hurried]}: its first unit acts once"


def headlines(scene: TacticsScene, seat: int) -> Iterator[str]:
    state, setup, mission = scene.state, scene.setup, scene.state.mission
    job = f"Job {state.campaign.job + 1}, Heat {state.campaign.heat}. "
    name, supply = catalog.SCENARIOS[mission.scenario], catalog.SUPPLY_STATES[mission.supply]
    yield (
        job * bool(setup.mode == CAMPAIGN)
        + f"{name.title()}, round {mission.turn} of {round_limit(state, setup)}"
    )
    alert = catalog.ALERTS[mission.alert] + ", alarm raised" * bool(mission.alarm)
    yield f"Alert {alert}; Supply {supply}; light {catalog.VISIBILITIES[setup.visibility]}"
    if not mission.turn or not state.present:
        yield (
            f"Points to spend: {state.funds[seat]}"
            if seat == 0 or setup.mode == SKIRMISH
            else "Setting up"
        )
    elif mission.scenario == catalog.FIREFIGHT:
        scores = zip(side_names(scene), mission.eliminated, strict=True)
        yield "Points eliminated: " + ", ".join(f"{side} {points}" for side, points in scores)
    else:
        yield f"Objective ({side_names(scene)[mission.attacker]}): {_progress(scene, seat)}"


def _progress(scene: TacticsScene, seat: int) -> str:
    mission = scene.state.mission
    match mission.scenario:
        case catalog.EXTRACTION:
            return f"bring {unit_name(scene, mission.quarry)} to X"
        case catalog.ELIMINATION:
            return f"take out {unit_name(scene, mission.quarry)}"
        case catalog.RECOVERY if mission.carrier != NONE:
            return f"bring {unit_name(scene, mission.carrier)} to X"
        case catalog.RECOVERY:
            return "secure O"
        case catalog.SABOTAGE:
            steps = {CHARGES_SET: "get clear and detonate", OVERRIDDEN: "hold the zone"}
            return steps.get(mission.armed, "set charges at O, or override it")
        case _:
            marks = scene.setup.scenarios[mission.scenario].marks
            held = mission.held if knows_holder(scene.state, scene.setup, seat) else "?"
            marked = f"marked {mission.marks} of {marks}, " * bool(marks)
            return f"{marked}zone held {held} of 2"


def markers(scene: TacticsScene) -> dict[int, str]:
    state, mission = scene.state, scene.state.mission
    found = {int(cell): "?" for cell in mission.contacts if cell}
    found |= {int(state.units[slot].cell): "x" for slot in members(state.bodies)}
    found[int(state.board.extraction)] = "X"
    if mission.carrier == NONE:
        found[int(mission.prize)] = "O"
    return found


def _map(scene: TacticsScene, seat: int, rows: range) -> Iterator[str]:
    """Two characters a cell: a unit's name, or the map file's symbol and a mark."""
    state, real = scene.state, scene.state.board
    marked, offered, smoky = markers(scene), offered_cells(scene, seat), in_smoke(real)
    # Plain Python reads a list many times faster than a record's field.
    lists = {name: list(getattr(real, name)) for name in ("terrain", "contaminated")}
    board = cast(Board, SimpleNamespace(**lists))
    units = (state.units[slot] for slot in members(state.present))
    names = {int(apparent_cell(unit, seat)): unit_name(scene, unit.slot) for unit in units}

    def drawn(cell: int) -> str:
        mark = "*" if cell in offered else " ~"[cell in smoky]
        return names.get(cell) or (marked.get(cell) or symbol(board, cell)) + mark

    yield "   " + "".join(f"{x:<4}" for x in range(1, SIZE + 1, 2)).rstrip()
    for y in rows:
        yield f"{y + 1:>2} {''.join(drawn(cell_at(x, y)) for x in range(SIZE)).rstrip()}"


def offered_cells(scene: TacticsScene, seat: int) -> set[int]:
    """The cells that the seat is choosing among, if it is being asked where."""
    state = scene.state
    if state.to_move != seat or state.task.stage >= stages.REACTION:
        return set()
    return {int(cell_of(state.origin, place)) for place, open_ in enumerate(state.places) if open_}


def known_units(scene: TacticsScene, seat: int) -> list[Unit]:
    """Each as the seat knows it."""
    state = scene.state
    deploying = not state.mission.turn or not state.present
    known = state.present | (roster(state, seat) if deploying else 0)
    return [as_seen(state.units[slot], seat, scratch(Unit)) for slot in members(known)]


def title(scene: TacticsScene, unit: Unit) -> str:
    return f"{unit_name(scene, unit.slot)} {catalog.KINDS[unit.kind]}"


def condition(scene: TacticsScene, unit: Unit, seat: int) -> Iterator[str]:
    state = scene.state
    if bits.has(state.present, unit.slot):
        lost = unit.side != seat and unit.drift
        yield f"{'last seen' if lost else 'at'} {cell_name(apparent_cell(unit, seat))}"
    yield f"{unit.fw} FW {unit.mw} MW" if unit.fw or unit.mw else "unhurt"
    flags = {
        "Stealth": bits.has(state.stealthed, unit.slot),
        f"Overwatch {_arc(unit)}": bits.has(known_watchers(state, seat), unit.slot),
        f"flashlight {DIRECTIONS[unit.beam]}": bits.has(state.lit, unit.slot),
        "Prone": unit.prone,
        "Pinned": unit.pinned,
        "Sustaining": is_sustaining(unit),
        "unaware": unit.unaware,
        "marked": unit.marked,
        "jammed": any(unit.jammed),
        "held": unit.locked,
        "called": unit.called,
        "aimed": unit.aimed,
        "reacted": unit.reacted,
        "Edge": unit.edge,
        "ready": bits.has(state.ready, unit.slot),
    }
    yield from (name for name, holds in flags.items() if holds)


def _arc(unit: Unit) -> str:
    if unit.arc == NONE:
        return "on openings"
    return DIRECTIONS[unit.arc] + (" (wide)" if knows(unit, catalog.LONG_WATCH) else "")


def loadout(scene: TacticsScene, unit: Unit) -> Iterator[str]:
    yield f"AR {unit.ar}"
    for number, stressed in zip(unit.weapons, unit.stressed, strict=True):
        if number != NONE:
            yield scene.pack.weapons[number].name + " (Stressed)" * bool(stressed)
    yield from (catalog.SPECIALIZATIONS[spec] for spec in members(unit.specs))
    yield from (catalog.ITEMS[item] for item in members(unit.carried))
    if unit.evolution != NONE:
        yield catalog.EVOLUTIONS[unit.evolution]


def status(scene: TacticsScene, seat: int) -> str:
    state, task = scene.state, scene.state.task
    if state.to_move == OVER:
        return (
            "A draw." if state.winner == NOBODY else f"Winner: {side_names(scene)[state.winner]}."
        )
    line = f"{scene.seats[state.to_move].name} to move"
    if state.to_move != seat:
        return line
    line += f": {stages.NAMES[task.stage]}"
    if task.stage not in stages.SIDE_WIDE:
        line += f" for {unit_name(scene, task.unit)}"
    if task.stage == stages.ACTION:
        line += f", {state.units[task.unit].actions} left"
    elif task.stage == stages.TARGET:
        line += f", to {actions.ACTIONS.names[task.action].replace('_', ' ')}"
    elif task.stage in (stages.REACTION, stages.WATCH, stages.DISCIPLINE):
        line += f", against {unit_name(scene, task.target)}"
    elif task.stage == stages.EDGE:
        roll = stages.top(state)
        line += f", after a {roll.face} for {stages.NAMES[roll.stage]}"
        if roll.stage != stages.ATTACK_ROLL:  # the defender has yet to roll
            line += ", which succeeds" if stands(roll) else ", which fails"
    return line
