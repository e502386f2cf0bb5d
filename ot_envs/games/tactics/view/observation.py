"""What a seat sees, as numbers. Whatever is unknown, hidden or absent is 0.

Positions are measured from the unit that the decision is about. A seat that is waiting, or that
is deciding for its whole side, measures from the objective.
"""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.features import Means
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int16, Record, scratch, wide
from ot_envs.core.spec import NONE

from ..data import catalog
from ..data.options import MODES
from ..data.setup import Setup
from ..rules import actions
from ..rules.checks import stands
from ..rules.combat import shooting
from ..rules.combat.unseen import as_seen, known_watchers
from ..rules.flow import shortcuts, stages
from ..rules.flow.stages import top
from ..rules.mission.objectives import goal_of
from ..rules.state import CHARGES_SET, OVERRIDDEN, SIDE_SLOTS, State, Task, Unit
from ..rules.terrain.board import (
    DIRECTIONS,
    PLACE_COUNT,
    PLACES,
    SIZE,
    cell_of,
    column,
    cover,
    distance,
    height,
    in_arc,
    in_cover,
    row,
    sees,
)
from ..rules.terrain.charts import way
from ..rules.terrain.paths import INCH
from ..rules.units import armor, is_armed, mobility, roster, side_of

_QUESTIONS = [name.replace(" ", "_") for name in stages.NAMES[: stages.QUESTIONS]]
_ROLLS = [name.replace(" ", "_") for name in stages.NAMES[stages.QUESTIONS : stages.ROLLS]]
_PLACES = [f"{east:+}{south:+}" for east, south in PLACES]
_DEEDS = actions.ACTIONS.names[: actions.DEEDS]
_WAY = 60  # inches


class UnitView(Record):
    present: Annotated[Int16, Means("is on the table or, between missions, on the roster")]
    east: Annotated[Int16, Means("inches east", SIZE, signed=True)]
    south: Annotated[Int16, Means("inches south", SIZE, signed=True)]
    fw: Annotated[Int16, Means("Flesh Wounds", 3)]
    mw: Annotated[Int16, Means("Mortal Wounds", 2)]
    ar: Annotated[Int16, Means("AR, with every modifier", 5)]
    shoot: Annotated[Int16, Means("faces that meet its SHOOT rating; 0 for a noncombatant", 5)]
    ready: Annotated[Int16, Means("has yet to activate in this round")]
    stealthed: Annotated[Int16, Means("is in Stealth")]
    watching: Annotated[Int16, Means("is on Overwatch")]
    hampered: Annotated[Int16, Means("1 each for Prone and Pinned", 2)]
    vital: Annotated[Int16, Means("is the HVT, the VIP or the objective's carrier")]
    involved: Annotated[
        Int16, Means("is the target, shooter or patient that the question is about")
    ]


class FriendView(Record):
    unit: UnitView
    way: Annotated[Int16, Means("inches of path to its goal", _WAY)]
    kind: Annotated[
        Array[Int16], len(catalog.CLASSES), Means("an operator's class", labels=catalog.CLASSES)
    ]


class FoeView(Record):
    unit: UnitView
    range: Annotated[Int16, Means("inches away", SIZE)]
    drift: Annotated[Int16, Means("inches that it may be from where it is shown", SIZE)]
    unaware: Annotated[Int16, Means("has not been alerted")]
    marked: Annotated[Int16, Means("has been marked by a Field Read")]
    in_sight: Annotated[Int16, Means("has a line of sight to the acting unit")]
    shelter: Annotated[Int16, Means("the acting unit's level of cover against it", 2)]
    hits: Annotated[
        Array[Int16], 2, Means("faces on which a shot at it hits", 6, labels=catalog.HAND_NAMES)
    ]


class WeaponView(Record):
    bands: Annotated[
        Array[Int16], len(catalog.BANDS), Means("fires in this band", labels=catalog.BANDS)
    ]
    silent: Annotated[Int16, Means("is Silent")]
    heavy: Annotated[Int16, Means("is Heavy")]
    stressed: Annotated[Int16, Means("is Stressed")]


class ActorView(Record):
    kind: Annotated[
        Array[Int16], len(catalog.KINDS), Means("its class or tier", labels=catalog.KINDS)
    ]
    specialization: Annotated[Array[Int16], catalog.SPECS_PER_CLASS, Means("of its class's four")]
    items: Annotated[Array[Int16], len(catalog.ITEMS), Means("carries it", labels=catalog.ITEMS)]
    weapons: Annotated[Array[WeaponView], 2]
    actions: Annotated[Int16, Means("actions left", 2)]
    lost: Annotated[Int16, Means("actions that its next activation loses", 2)]
    mobi: Annotated[Int16, Means("inches of a Move", 8)]
    stride: Annotated[Int16, Means("inches left of a split Move", 8)]
    edge: Annotated[Int16, Means("Edge tokens", 2)]
    pressure: Annotated[Int16, Means("Pressure tokens", 3)]
    xp: Annotated[Int16, Means("unspent XP", 6)]
    fw: Annotated[Int16, Means("Flesh Wounds", 3)]
    mw: Annotated[Int16, Means("Mortal Wounds", 2)]
    way: Annotated[Int16, Means("inches of path to its goal", _WAY)]
    in_cover: Annotated[Int16, Means("is in or next to cover")]
    elevated: Annotated[Int16, Means("is on a platform, roof or stairs")]
    contaminated: Annotated[Int16, Means("stands in contamination")]
    stealthed: Annotated[Int16, Means("is in Stealth")]


class MissionView(Record):
    scenario: Annotated[
        Array[Int16], len(catalog.SCENARIOS), Means("the objective", labels=catalog.SCENARIOS)
    ]
    attacker: Annotated[Int16, Means("this side has the objective, and deploys in the south")]
    rounds_left: Annotated[Int16, Means("rounds after this one", 12)]
    alert: Annotated[Int16, Means("the Alert level", catalog.BLOWN)]
    alarm: Annotated[Int16, Means("the alarm has been raised")]
    supply: Annotated[Int16, Means("0 Operational, 1 Strained, 2 Critical", 2)]
    secured: Annotated[Int16, Means("the objective is being carried")]
    charges_set: Annotated[Int16, Means("Demo Charges are in place")]
    overridden: Annotated[Int16, Means("the terminal is overridden")]
    held: Annotated[Int16, Means("End Phases in a row that the attacker held the zone", 2)]
    marks_needed: Annotated[Int16, Means("enemies still to be marked", 3)]
    lead: Annotated[Int16, Means("points eliminated, less points lost", 400, signed=True)]
    objective: Annotated[Array[Int16], 2, Means("inches east and south", SIZE, signed=True)]
    extraction: Annotated[Array[Int16], 2, Means("inches east and south", SIZE, signed=True)]
    contacts: Annotated[Int16, Means("contacts not yet identified", 3)]


class Observation(Record):
    question: Annotated[
        Array[Int16], len(_QUESTIONS), Means("the decision at hand", labels=_QUESTIONS)
    ]
    deed: Annotated[
        Array[Int16], actions.DEEDS, Means("the action that needs a target", labels=_DEEDS)
    ]
    roll: Annotated[
        Array[Int16], len(_ROLLS), Means("the roll that Edge would reroll", labels=_ROLLS)
    ]
    roll_passed: Annotated[Int16, Means("that roll is a success as it stands")]
    roll_total: Annotated[Int16, Means("its face and modifier", 8, signed=True)]
    roll_needs: Annotated[Int16, Means("the face that it needs", 6)]
    mode: Annotated[Array[Int16], len(MODES), Means("how the game is played", labels=MODES)]
    visibility: Annotated[
        Array[Int16], len(catalog.VISIBILITIES), Means("the light", labels=catalog.VISIBILITIES)
    ]
    own_ratings: Annotated[Int16, Means("fixed_checks=attribute")]
    funds: Annotated[Int16, Means("points not yet spent", 1200)]
    job: Annotated[Int16, Means("jobs finished", 2)]
    heat: Annotated[Int16, Means("the campaign's Heat", 3)]
    requisition: Annotated[
        Array[Int16], len(catalog.REQUISITIONS), Means("in force", labels=catalog.REQUISITIONS)
    ]
    mission: MissionView
    actor: ActorView
    friends: Annotated[Array[FriendView], SIDE_SLOTS]
    foes: Annotated[Array[FoeView], SIDE_SLOTS]
    foes_towards: Annotated[
        Array[Int16], len(DIRECTIONS), Means("foes in that arc", 4, labels=DIRECTIONS)
    ]
    gain: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means("a legal place: how much nearer the goal it is", 7 * INCH, True, _PLACES),
    ]
    cover: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means(
            "a legal place: its cover from the nearest foe; -2 if contaminated", 2, True, _PLACES
        ),
    ]


@rule
def observe(state: State, setup: Setup, seat: int, out: Observation) -> None:
    task, asked = state.task, state.to_move == seat
    actor = state.units[task.unit]
    acting = asked and bits.has(state.present, task.unit) and task.stage not in stages.SIDE_WIDE
    centre = actor.cell if acting else state.board.objective
    if asked:
        _observe_question(state, out)
        if acting or (bits.has(state.operators, task.unit) and task.stage not in stages.SIDE_WIDE):
            _observe_actor(state, setup, actor, out.actor)
        if task.stage < stages.REACTION:
            centre = state.origin
            _observe_places(state, actor, out)
    _observe_table(state, setup, seat, centre, out)

    watchers, spare = known_watchers(state, seat), scratch(Unit)
    between = roster(state, seat) if not state.present & roster(state, seat) else 0
    for slot in members(state.present & side_of(seat) | between):
        unit, friend = state.units[slot], out.friends[slot % SIDE_SLOTS]
        _observe_unit(state, setup, unit, watchers, centre, asked, friend.unit)
        if not between:
            friend.way = way(state.fields[goal_of(state, unit)], unit.cell) // INCH
        if unit.kind < catalog.CLASS_COUNT:
            friend.kind[unit.kind] = 1
    for slot in members(state.present & side_of(1 - seat)):
        unit, foe = as_seen(state.units[slot], seat, spare), out.foes[slot % SIDE_SLOTS]
        _observe_unit(state, setup, unit, watchers, centre, asked, foe.unit)
        foe.range, foe.drift = distance(centre, unit.seen_at), unit.drift
        foe.unaware, foe.marked = unit.unaware, unit.marked
        if acting:
            _observe_odds(state, setup, actor, unit, foe)
            cell = unit.seen_at
            for direction in range(len(DIRECTIONS)):
                out.foes_towards[direction] += wide(in_arc(centre, direction, cell, False))


@rule
def _observe_question(state: State, out: Observation) -> None:
    task = state.task
    out.question[task.stage] = 1
    if task.stage == stages.TARGET or task.stage == stages.THROW:
        out.deed[task.action] = 1
    elif task.stage == stages.EDGE:
        roll = top(state)
        out.roll[roll.stage - stages.QUESTIONS] = 1
        out.roll_passed = stands(roll)
        out.roll_total = roll.face + roll.bonus
        out.roll_needs = _face_needed(roll)


@inlined
def _face_needed(roll: Task) -> int:
    if roll.stage == stages.DEFENCE_ROLL and roll.attacker_face == 1:
        return min(roll.need - roll.bonus, 2)
    against_a_six = roll.stage == stages.DEFENCE_ROLL and roll.attacker_face == 6
    too_armored = roll.stage == stages.SHOT_ROLL and roll.need > 6
    return 6 if against_a_six or too_armored else roll.need - roll.bonus


@rule
def _observe_table(state: State, setup: Setup, seat: int, centre: int, out: Observation) -> None:
    mission, view = state.mission, out.mission
    out.mode[setup.mode] = out.visibility[setup.visibility] = 1
    out.own_ratings, out.funds = setup.own_ratings, state.funds[seat]
    out.job, out.heat = state.campaign.job, state.campaign.heat
    if state.campaign.requisition != NONE:
        out.requisition[state.campaign.requisition] = 1
    scenario = setup.scenarios[mission.scenario]
    view.scenario[mission.scenario] = 1
    view.attacker = mission.attacker == seat and state.revealed != 0
    view.rounds_left = scenario.rounds - mission.turn
    view.alert, view.alarm, view.supply = mission.alert, mission.alarm, mission.supply
    view.secured = mission.carrier != NONE
    view.charges_set, view.overridden = mission.armed == CHARGES_SET, mission.armed == OVERRIDDEN
    view.held, view.marks_needed = mission.held, scenario.marks - mission.marks
    view.lead = mission.eliminated[seat] - mission.eliminated[1 - seat]
    view.objective[0] = column(mission.prize) - column(centre)
    view.objective[1] = row(mission.prize) - row(centre)
    view.extraction[0] = column(state.board.extraction) - column(centre)
    view.extraction[1] = row(state.board.extraction) - row(centre)
    for i in range(len(mission.contacts)):
        view.contacts += wide(mission.contacts[i] != 0)


@rule
def _observe_actor(state: State, setup: Setup, unit: Unit, view: ActorView) -> None:
    view.kind[unit.kind] = 1
    for specialization in members(unit.specs):
        view.specialization[specialization % catalog.SPECS_PER_CLASS] = 1
    for item in members(unit.carried):
        view.items[item] = 1
    for hand in range(2):
        if unit.weapons[hand] != NONE:
            weapon, seen = setup.weapons[unit.weapons[hand]], view.weapons[hand]
            for band in members(weapon.bands):
                seen.bands[band] = 1
            seen.silent, seen.heavy, seen.stressed = (
                weapon.silent,
                weapon.heavy,
                unit.stressed[hand],
            )
    view.actions, view.lost, view.fw, view.mw = unit.actions, unit.lost, unit.fw, unit.mw
    view.mobi, view.stride = mobility(setup, unit) // INCH, unit.stride // INCH
    view.edge, view.pressure, view.xp = unit.edge, unit.pressure, unit.xp
    if bits.has(state.present, unit.slot):
        view.way = way(state.fields[goal_of(state, unit)], unit.cell) // INCH
        view.in_cover, view.elevated = (
            in_cover(state.board, unit.cell),
            height(state.board, unit.cell) > 0,
        )
        view.contaminated = state.board.contaminated[unit.cell]
        view.stealthed = bits.has(state.stealthed, unit.slot)


@inlined
def _observe_unit(
    state: State, setup: Setup, unit: Unit, watchers: int, centre: int, asked: bool, view: UnitView
) -> None:
    slot, mission, cell = unit.slot, state.mission, unit.cell
    view.present, view.fw, view.mw = 1, unit.fw, unit.mw
    view.shoot = 7 - wide(unit.ratings[catalog.SHOOT]) if is_armed(unit) else 0
    view.stealthed = bits.has(state.stealthed, slot)
    view.ar = unit.ar
    if bits.has(state.present, slot):
        view.east, view.south = column(cell) - column(centre), row(cell) - row(centre)
        view.ar = armor(state, setup, unit)
        view.ready, view.watching = bits.has(state.ready, slot), bits.has(watchers, slot)
        view.hampered = wide(unit.prone) + wide(unit.pinned)
        view.vital = slot in (mission.quarry, mission.carrier)
        view.involved = asked and state.task.target == slot


@inlined
def _observe_odds(state: State, setup: Setup, actor: Unit, unit: Unit, view: FoeView) -> None:
    if sees(state.board, actor.cell, unit.seen_at):
        view.in_sight, view.shelter = 1, cover(state.board, actor.cell, unit.seen_at)
        if not bits.has(state.stealthed, unit.slot):
            for hand in members(shooting.hands_in_range(setup, actor, wide(view.range), False)):
                active = actor.slot == state.mission.active
                manner = shooting.OWN_SHOT if active else shooting.RETURN_FIRE
                view.hits[hand] = shooting.faces_that_hit(state, setup, actor, unit, hand, manner)


@rule
def _observe_places(state: State, unit: Unit, out: Observation) -> None:
    field, enemy = state.fields[goal_of(state, unit)], shortcuts.danger(state, unit)
    origin = state.origin
    here = way(field, origin)
    for place in range(PLACE_COUNT):
        if state.places[place]:
            cell = cell_of(origin, place)
            out.gain[place] = here - way(field, cell)
            toxic = state.board.contaminated[cell]
            out.cover[place] = -2 if toxic else shortcuts.protection(state, cell, enemy)
