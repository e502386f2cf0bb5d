"""The game in words."""

from collections.abc import Iterator, Sequence

from ot_envs.core import bits
from ot_envs.core.spec import NONE, OVER, Scene

from ..data import vocabulary as do
from ..data.pack import PhobosPack
from ..data.setup import Setup
from ..data.sides import showing, turned_over
from ..data.values import has_each, total, value_of
from ..data.vocabulary import VALUES, VERBS, Effect, Effects
from ..rules import (
    actions,
    combat,
    effects,
    memory,
    mission,
    movement,
    recruiting,
    rolls,
    sites,
    special,
    team,
)
from ..rules import state as phases
from ..rules.cards import discards
from ..rules.state import ENDINGS, UNDER_WAY, State
from . import odds

PhobosScene = Scene[State, Setup, PhobosPack]

_ACTIONS = ("NET Run", "Recruit", "Repair", "Enhanced Move", "Build the TAZ")
_QUESTIONS = {
    phases.BASE: "choose where to start",
    phases.DEPLOYMENT: "recruit the Team",
    phases.MOVEMENT: "move",
    phases.DRAWING: "draw or skip the Ops card",
    phases.CHOICE: "choose an outcome",
    phases.ONE_SHOT: "spend one-shot gear, or roll",
    phases.HIT_OPFOR: "assign a hit on the OPFOR",
    phases.HIT_TEAM: "assign a hit on the Team",
    phases.BREAKOFF: "break off or fight on",
    phases.SPECIAL_ACTION: "Special Actions Phase",
    phases.CANCELLING: "cancel a Burnout, or keep the results",
    phases.RESOLUTION: "attempt Mission Resolution, or wait",
    phases.REINFORCING: "choose a unit to join",
    phases.REPAIRING: "choose a unit to repair",
    phases.LOSING: "choose the unit that pays",
    phases.REVERTING: "choose an installation to give back",
}
_PROCEEDING = {
    phases.DEPLOYMENT: "begin the mission",
    phases.DRAWING: "draw the card",
    phases.ONE_SHOT: "roll",
    phases.BREAKOFF: "fight on",
    phases.SPECIAL_ACTION: "end the phase",
    phases.CANCELLING: "keep the results",
    phases.RESOLUTION: "wait",
}
_PLAIN_ACTIONS = {
    actions.BUY_OP: "buy an Op",
    actions.SKIP_CARD: "skip the card",
    actions.LIFT_TAZ: "lift the TAZ",
    actions.CANCEL: "cancel a Burnout",
    actions.RESOLVE: "resolve the mission",
}
_USING = {
    phases.HIT_TEAM: "hit",
    phases.BREAKOFF: "break off with",
    phases.ONE_SHOT: "spend",
    phases.SPECIAL_ACTION: "flip",
}
_BUYING = (phases.DEPLOYMENT, phases.SPECIAL_ACTION)
_CHOOSING_A_CELL = (phases.BASE, phases.MOVEMENT, phases.REVERTING)
_PHRASES = {
    "nothing": "do nothing",
    "gain_ops": "gain {} Ops",
    "lose_ops": "lose {} Ops",
    "raise_net": "raise the NET by {}",
    "lower_net": "lower the NET by {}",
    "gain_tp": "gain {} TP",
    "lose_tp": "lose {} TP",
    "reinforce": "receive {}",
    "recruit": "recruit {}",
    "repair": "repair {}",
    "crash": "crash {}",
    "eliminate": "eliminate {}",
    "give_up": "give up {}",
    "skill": "gain {} skill",
    "net_run": "add {} dice to a NET Run",
    "reveal": "reveal the mission",
    "capture": "capture the installation",
    "revert": "give back installations: {}",
    "move": "move",
    "build": "build the TAZ",
    "remove_card": "remove the card from play",
    "reshuffle_card": "shuffle the card into the Ops deck",
    "net_check": "NET Check",
    "if_team_has": "check the Team for",
    "challenge": "challenge",
    "combat": "combat",
    "swarm": "combat against a unit for each OPFOR installation",
    "choose": "choose",
    "scatter": "be thrown {} or more cells",
}


def names(scene: PhobosScene) -> dict[str, Sequence[str]]:
    pack = scene.pack
    return {
        "ops": [card.name for card in pack.ops],
        "mission": [card.name for card in pack.missions],
        "opfor": [counter.name for counter in pack.opfor],
        "site": [site.name for site in pack.sites()],
        "cell": [str(cell.number) for cell in pack.map.cells],
        "side": side_names(pack),
        "value": VALUES,
        "action": _ACTIONS,
        "ending": ENDINGS,
    }


def side_names(pack: PhobosPack) -> list[str]:
    """A name for each of `Setup.unit_sides`."""
    troops = [troop.name for troop in pack.troops for _ in range(2)]
    return troops + [side.name for gear in pack.gear for side in (gear.front, gear.back)]


def action_name(scene: PhobosScene, verb: int, argument: int) -> str:
    state, setup, pack = scene.state, scene.setup, scene.pack
    match verb:
        case actions.PROCEED:
            return _PROCEEDING[state.phase]
        case actions.SPECIAL:
            return _ACTIONS[argument]
        case actions.CHOOSE | actions.CHOOSE_SCATTER:
            first = argument if verb == actions.CHOOSE else do.SCATTER
            amount = setup.steps[effects.option_for(state, setup, first)].amount
            return _phrase(VERBS[first], amount)
        case actions.HIT:
            return f"hit {('effective', 'crashed')[argument % 2]} {pack.opfor[argument // 2].name}"
        case actions.RECRUIT | actions.RECRUIT_BACK:
            return f"recruit {side_names(pack)[2 * argument + (verb == actions.RECRUIT_BACK)]}"
        case actions.UNIT:
            use = _USING.get(state.phase) or VERBS[setup.steps[state.step].verb].replace("_", " ")
            return f"{use} {side_names(pack)[showing(argument, state.flipped)]}"
        case actions.CELL:
            return f"{_going(scene, argument)} {pack.map.cells[argument].number}"
        case _:
            return _PLAIN_ACTIONS[verb]


def action_note(scene: PhobosScene, verb: int, argument: int) -> str:
    state, setup = scene.state, scene.setup
    match verb:
        case actions.RECRUIT | actions.RECRUIT_BACK:
            cost = [f"{setup.costs[argument]} TP"] * (state.phase in _BUYING)
            flipped = (verb == actions.RECRUIT_BACK) << argument
            return ", ".join([*cost, *_counter_notes(setup, argument, flipped)])
        case actions.UNIT if state.phase == phases.BREAKOFF:
            need = combat.breakoff_need(state, setup, argument)
            return f"needs {need} or less ({need / 6:.0%})"
        case actions.UNIT if state.phase == phases.SPECIAL_ACTION:
            flipped = turned_over(state.flipped, argument)
            becomes = f"becomes {side_names(scene.pack)[showing(argument, flipped)]}"
            notes = _counter_notes(setup, argument, flipped)
            return ", ".join([f"{recruiting.FLIP_COST} TP", becomes, *notes])
        case actions.UNIT:
            return ", ".join(_counter_notes(setup, argument, state.flipped))
        case actions.SPECIAL:
            row = scene.pack.special_action_rows()[argument]
            return (
                f"{_dice_note(state, setup, argument)}. "
                f"A positive: {card_text(row.positive)}. Each 1: {card_text(row.burnout)}"
            )
        case actions.BUY_OP:
            return f"{recruiting.OP_COST} TP, for one more card in the Ops deck"
        case actions.HIT:
            return f"takes {odds.strength_removed(setup, argument)} from their dice"
        case actions.CELL:
            site = sites.site_in(state, argument)
            notes = [_site_note(scene, bits.lowest(site))] if site else []
            notes += ["the Nexus"] * bool(argument == state.nexus)
            return "; ".join(notes + ["STOP terrain"] * bool(bits.has(setup.stops, argument)))
        case _:
            return ""


def _dice_note(state: State, setup: Setup, action: int) -> str:
    values, symbols = special.values_for(state, setup, action), setup.actions[action].symbols
    if not has_each(values, symbols):
        return "spends one-shot gear for its dice"
    dice, cancelling = total(values, symbols), " before 1s cancel" * bool(setup.must_cancel)
    return f"dice: {dice}, {odds.percent(dice, 1)}% for a positive{cancelling}"


def _going(scene: PhobosScene, cell: int) -> str:
    state = scene.state
    if state.phase != phases.MOVEMENT:
        return "start in" if state.phase == phases.BASE else "give back"
    if cell == state.cell:
        return "stay in"
    if movement.needs_hop(state, scene.setup, cell):
        return "hop to"
    return "ride to" if state.team & scene.setup.vehicles else "walk to"


def _phrase(verb: str, amount: int) -> str:
    phrase = _PHRASES[verb].format(amount).replace(" 1 Ops", " 1 Op")
    counts_units = bits.has(do.ON_UNITS, VERBS.index(verb))
    return phrase + (" unit" if amount == 1 else " units") * counts_units


def card_text(listed: Effects) -> str:
    return ", then ".join(map(_effect_text, listed)) or "nothing"


def _effect_text(effect: Effect) -> str:
    if effect.between:
        return f"either {' or '.join(map(card_text, effect.between))}"
    line = _phrase(effect.do, effect.amount)
    notes = [*effect.units, *effect.symbols]
    notes += [f"{effect.extra:+} OPFOR"] * bool(effect.extra)
    notes += [f"win/lose {effect.stakes}"] * bool(effect.stakes)
    notes += [f"{effect.amount} positives"] * (effect.do == "challenge" and effect.amount > 1)
    line += f" ({', '.join(notes)})" * bool(notes)
    if effect.then or effect.otherwise:
        line += f" [success: {card_text(effect.then)}; else: {card_text(effect.otherwise)}]"
    return line


def describe(scene: PhobosScene, seat: int) -> str:
    return f"{_position(scene, with_map=True)}\n{status(scene)}"


def glance(scene: PhobosScene, seat: int) -> str:
    return _position(scene, with_map=scene.state.phase in _CHOOSING_A_CELL)


def secrets(scene: PhobosScene) -> list[str]:
    decks = scene.state.decks
    left = [scene.pack.ops[card].name for card in list(decks.ops)[: decks.left]]
    lines = [f"Left in the Ops deck, from the top: {', '.join(left)}."] * bool(left)
    return lines + ["No mission was drawn, as none was revealed."] * bool(
        scene.state.mission == NONE
    )


def _position(scene: PhobosScene, *, with_map: bool) -> str:
    state, cells = scene.state, scene.pack.map.cells
    lines = [heading(scene), _tracks(scene), *_mission_notes(scene)]
    if with_map:
        placed = (i for i in range(len(scene.pack.sites())) if state.sites[i] != NONE)
        lines += ["Map:", *_map_lines(scene), *(f"  {_site_note(scene, i)}" for i in placed)]
    elif state.cell != NONE:
        here = action_note(scene, actions.CELL, state.cell)
        lines.append(f"The Team is in {cells[state.cell].number}" + f" ({here})" * bool(here))
    lines.append(f"Team: {team_values(scene)}")
    lines += [f"  {name}: {', '.join(notes)}" for _, name, notes in roster(scene)]
    if scene.state.decks.card != NONE:
        card = scene.pack.ops[scene.state.decks.card]
        lines.append(f"Card: {card.name}: {card_text(card.effects)}")
    return "\n".join([*lines, *play_notes(scene)])


def heading(scene: PhobosScene) -> str:
    state, setup = scene.state, scene.setup
    line = f"Operation {state.operation}" if state.operation else "Set-up"
    if setup.campaign:
        line += f". Missions won: {bits.count(state.accomplished)} of {len(scene.pack.missions)}"
        line += f", failed: {state.failures} of {setup.campaign_failures}"
    return line


def _tracks(scene: PhobosScene) -> str:
    state, decks = scene.state, scene.state.decks
    return (
        f"NET {state.net} of {scene.setup.net_top}, {state.team_points} TP. Ops deck {decks.left}, "
        f"Reserve {bits.count(decks.reserve)}, discards {bits.count(discards(decks))}"
    )


def _mission_notes(scene: PhobosScene) -> Iterator[str]:
    state, pack = scene.state, scene.pack
    if state.mission == NONE:
        yield "Mission: face down"
        return
    card = pack.missions[state.mission]
    yield f"Mission: {card.name}, Nexus in {pack.map.cells[state.nexus].number}"
    yield f"  {objective(scene)}"


def objective(scene: PhobosScene) -> str:
    state, card = scene.state, scene.pack.missions[scene.state.mission]
    tasks = []
    if card.positives:
        dice = odds.objective_dice(state, scene.setup, team.full_values(state, scene.setup))
        base = state.net + scene.setup.missions[state.mission].opfor
        opfor = combat.opfor_called(state, scene.setup, state.nexus, base)
        tasks.append(
            f"NET + {card.opfor} OPFOR (now {opfor} in all), then {card.positives} positives from "
            f"{' + '.join(card.symbols)} + NET "
            + ("(done)" if state.objective_met and card.captures else f"(dice: {dice})")
        )
    if card.captures:
        tasks.append(f"Installations to take: {mission.captures_left(state, scene.setup)}")
    return ". ".join(tasks)


def _map_lines(scene: PhobosScene) -> Iterator[str]:
    state, cells = scene.state, scene.pack.map.cells
    for row in sorted({cell.row for cell in cells}):
        line = ""
        for _, i in sorted((cell.column, i) for i, cell in enumerate(cells) if cell.row == row):
            site = sites.site_in(state, i)
            marks = "^" * bool(bits.has(scene.setup.stops, i))
            marks += ("+" if site & state.friendly else "!") * bool(site)
            marks += "N" * bool(i == state.nexus) + "T" * bool(i == state.cell)
            line = line.ljust(2 + 8 * cells[i].column + 4 * (row % 2)) + f"{cells[i].number}{marks}"
        yield line
    yield "  T Team, N Nexus, ^ STOP terrain, ! OPFOR installation, + friendly installation"


def _site_note(scene: PhobosScene, index: int) -> str:
    state, site = scene.state, scene.pack.sites()[index]
    notes = ["friendly" if bits.has(state.friendly, index) else f"OPFOR +{site.garrison}"]
    notes += [*site.symbols, *["hop"] * site.hop]
    notes += [f"recruits {'/'.join(site.recruits)}"] * bool(site.recruits)
    return f"{site.name} in {scene.pack.map.cells[state.sites[index]].number}: {', '.join(notes)}"


def _value_notes(values: int) -> list[str]:
    return [f"{name} {value_of(values, i)}" for i, name in enumerate(VALUES) if value_of(values, i)]


def team_values(scene: PhobosScene) -> str:
    state, setup = scene.state, scene.setup
    speed = movement.speed(setup, state.team, state.flipped)
    return ", ".join([*_value_notes(team.full_values(state, setup)), f"move {speed}"])


def roster(scene: PhobosScene) -> Iterator[tuple[int, str, list[str]]]:
    """Each unit of the Team, with its name and what its counter shows."""
    state, setup, named = scene.state, scene.setup, side_names(scene.pack)
    for unit in bits.members(state.team):
        notes = ["crashed"] * bool(bits.has(team.crashed(state, setup), unit))
        notes += _counter_notes(setup, unit, state.flipped)
        yield unit, named[showing(unit, state.flipped)], notes


def _counter_notes(setup: Setup, unit: int, flipped: int) -> list[str]:
    side = team.side_up(setup, unit, flipped)
    notes = _value_notes(side.values)
    if not bits.has(setup.gear, unit):
        notes.append(f"move {side.move}" + "a" * bool(side.air))
    elif team.one_shots(setup, 1 << unit, flipped):
        notes.append("one shot")
    return notes


def play_notes(scene: PhobosScene) -> Iterator[str]:
    """The OPFOR and the dice at hand, and what is known of the Ops deck."""
    state, pack, battle, decks = scene.state, scene.pack, scene.state.battle, scene.state.decks
    if battle.hits_to_win:
        counters = (
            f"{count} {'crashed ' * (i % 2)}{pack.opfor[i // 2].name}"
            for i, count in enumerate(battle.opfor)
            if count
        )
        yield (
            f"OPFOR: {', '.join(counters)} (combat {combat.opfor_strength(battle, scene.setup)}). "
            f"Tactical Edge: {'Team' if battle.edge else 'OPFOR'}"
            + f". Hits to assign: {battle.hits}"
            * bool(battle.hits)
        )
    if state.phase == phases.ONE_SHOT:
        yield f"Dice in hand: {rolls.dice_in_hand(state)}"
    if state.positives or state.burnouts:
        yield f"{_ACTIONS[state.action]}: positives {state.positives}, Burnouts {state.burnouts}"
    known = [memory.known_card(decks, place) for place in range(decks.left)]
    if any(card != NONE for card in known):
        yield "Ops deck: " + ", ".join("?" if c == NONE else pack.ops[c].name for c in known)


def status(scene: PhobosScene) -> str:
    state = scene.state
    if state.to_move != OVER:
        return f"team to move: {_QUESTIONS[state.phase]}"
    if state.ending == UNDER_WAY:
        return "The Team forfeits."
    line = f"The mission is {ENDINGS[state.ending]}."
    verdict = "won" if state.ending == phases.ACCOMPLISHED else "lost"
    return line + f" The campaign is {verdict}." * bool(scene.setup.campaign)
