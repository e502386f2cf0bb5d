"""What a person needs to know beside each move: its price, range and cover, and what to roll."""

from collections.abc import Iterator

from ot_envs.core.bits import members
from ot_envs.core.records import assign, scratch
from ot_envs.core.table import Table

from ..data import catalog
from ..rules import actions
from ..rules.checks import stands
from ..rules.combat import melee, shooting
from ..rules.combat.unseen import as_seen
from ..rules.flow import answers, deeds, menu, stages
from ..rules.flow.answers import member
from ..rules.mission.squad import price, upgrade_price
from ..rules.state import State, Task, Unit
from ..rules.terrain.board import cell_of, cover, distance, in_cover
from ..rules.units import targets
from .dangers import onlookers
from .glosses import gloss
from .sight import seen_from
from .text import TacticsScene, condition, unit_name

_COVERS = ("no cover", "light cover", "heavy cover")
_CHECKED = (
    actions.BREAK_FREE, actions.CLIMB, actions.CLEAR_JAM, actions.HIDE, actions.SEARCH,
    actions.SPOT_WEAKNESS, actions.CALL_TARGET, actions.READ_ROOM, actions.STABILIZE,
    actions.IMPROVISE, actions.RAISE_ALARM, actions.FORCE, actions.BLOW, actions.OVERRIDE_DOOR,
    actions.OVERRIDE_MACHINE, actions.OVERRIDE_TERMINAL, actions.INTERACT,
)  # fmt: skip


def action_note(scene: TacticsScene, verb: int, argument: int) -> str:
    return "; ".join(filter(None, [_facts(scene, verb, argument), gloss(scene, verb, argument)]))


def _facts(scene: TacticsScene, verb: int, argument: int) -> str:
    state, setup, pack = scene.state, scene.setup, scene.pack
    task, seat = state.task, state.to_move
    match verb:
        case actions.FOE | actions.FRIEND:
            unit = _as_known(state, member(task, verb, argument))
            odds = _against(scene, unit) if verb == actions.FOE else []
            return ", ".join([*odds, *_check(scene, verb, argument), *condition(scene, unit, seat)])
        case actions.DIRECTION | actions.DOOR:
            return ", ".join(_check(scene, verb, argument))
        case actions.PLACE:
            return ", ".join(_place(scene, int(cell_of(state.origin, argument))))
        case actions.FIRE:
            manner = shooting.OVERWATCH_SHOT if task.stage == stages.WATCH else shooting.RETURN_FIRE
            return ", ".join(_shot(scene, _as_known(state, task.target), argument, manner))
        case actions.ACCEPT if task.stage == stages.EDGE:
            return "roll again" + "".join(f"; {odds}" for odds in _odds_of(state))
        case actions.RECRUIT:
            model = setup.profiles[argument].model
            ratings = zip(catalog.ATTRIBUTES, model.ratings, strict=True)
            return f"{model.points} points, " + " ".join(f"{name} {n}+" for name, n in ratings)
        case actions.WEAPON:
            weapon = pack.weapons[argument]
            return ", ".join([f"{weapon.cost} points", "/".join(weapon.bands), *weapon.properties])
        case actions.ARMOR:
            unit = state.units[task.unit]
            points = upgrade_price(state, setup, unit, argument)
            mobi = pack.armor[argument].mobi - pack.armor[unit.ar].mobi
            return f"{points} points, AR {argument}, MOBI {mobi:+}"
        case actions.ITEM:
            item = setup.items[argument]
            return f"{price(state, setup, item.cost)} points, slots: {item.slots}"
        case _ if verb < actions.DEEDS:
            cost = menu.cost(state.units[task.unit], verb + argument)
            paid = {0: ["free"], 1: []}.get(cost, [f"{cost} actions"])
            shots = _shots(scene, argument) if verb in (actions.SHOOT, actions.DESPERATION) else []
            return ", ".join([*paid, *shots, *_check(scene, verb, argument)])
        case _:
            return ""


def _as_known(state: State, slot: int) -> Unit:
    return as_seen(state.units[slot], state.to_move, scratch(Unit))


def _needs(faces: int) -> str:
    return f"needs {7 - faces}+ ({faces / 6:.0%})"


def _against(scene: TacticsScene, foe: Unit) -> list[str]:
    state, task, unit = scene.state, scene.state.task, scene.state.units[scene.state.task.unit]
    if task.stage == stages.SECOND_SHOT:
        return _shot(scene, foe, task.hand, shooting.DESPERATE_SHOT)
    deed = actions.VERB_OF[task.action]
    if deed in (actions.SHOOT, actions.DESPERATION):
        return _shot(scene, foe, task.action - deed, shooting.OWN_SHOT)
    notes = [f"range {distance(unit.cell, foe.cell)}"]
    if deed == actions.FIGHT:
        ours, theirs = (melee.fight_bonus(state, scene.setup, each) for each in (unit, foe))
        notes.append(f"Fight at {ours + _surprise(scene, foe):+} against {theirs:+}")
        if unit.kind == catalog.BREACHER:  # it depends on where the charge ends
            notes.append(f"{melee.HINGE_POINT:+} more near a structure")
    return notes


def _surprise(scene: TacticsScene, foe: Unit) -> int:
    """What Stealth and Close Cuts add to a Fight. The rules say, on a copy of the game."""
    trial = scratch(State)
    assign(trial, scene.state)
    melee.charge(trial, scene.setup, trial.units[trial.task.unit], foe)
    return trial.stack[scene.state.depth].bonus


def _shot(scene: TacticsScene, foe: Unit, hand: int, manner: int) -> list[str]:
    state, unit = scene.state, scene.state.units[scene.state.task.unit]
    faces = shooting.faces_that_hit(state, scene.setup, unit, foe, hand, manner)
    shelter = _COVERS[cover(state.board, foe.cell, unit.cell)]
    return [_needs(faces), f"range {distance(unit.cell, foe.cell)}", shelter]


def _shots(scene: TacticsScene, hand: int) -> Iterator[str]:
    state, unit = scene.state, scene.state.units[scene.state.task.unit]
    for slot in members(targets(state, unit)):
        foe = _as_known(state, slot)
        if hand in members(shooting.hands_for(state, scene.setup, unit, foe, False)):
            yield f"{unit_name(scene, slot)} {_shot(scene, foe, hand, shooting.OWN_SHOT)[0]}"


def _check(scene: TacticsScene, verb: int, argument: int) -> list[str]:
    """The roll that a move calls for. The rules say which, on a copy of the game."""
    task = scene.state.task
    deed = verb if task.stage == stages.ACTION else actions.VERB_OF[task.action]
    if task.stage not in (stages.ACTION, stages.TARGET) or deed not in _CHECKED:
        return []
    trial, table, chosen = scratch(State), scratch(Table), scratch(Task)
    assign(trial, scene.state)
    answers.in_battle(trial, table, trial.task, verb, argument)
    assign(chosen, stages.top(trial))
    if chosen.stage == stages.PERFORM:
        deeds.perform(trial, scene.setup, table, chosen)
    return _odds_of(trial)


def _odds_of(state: State) -> list[str]:
    """Of the task on top of the stack, if it is a roll against a known number."""
    roll, faces = scratch(Task), 0
    assign(roll, stages.top(state))
    if not stages.QUESTIONS <= roll.stage < stages.ROLLS or roll.stage == stages.ATTACK_ROLL:
        return []
    for roll.face in range(1, 7):
        faces += bool(stands(roll))
    return [_needs(faces)] if faces else []


def _place(scene: TacticsScene, cell: int) -> Iterator[str]:
    state = scene.state
    if state.task.stage != stages.DEPLOYMENT:
        yield f"range {distance(state.origin, cell)}"
    if in_cover(state.board, cell):
        yield "by cover"
    if state.board.contaminated[cell]:
        yield "toxic"
    foes = (_as_known(state, slot) for slot in members(onlookers(state, state.to_move)))
    seeing = [unit_name(scene, f.slot) for f in foes if cell in seen_from(state.board, f.cell)]
    yield f"seen by {' '.join(seeing)}" if seeing else "seen by no foe"
