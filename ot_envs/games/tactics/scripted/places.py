"""Where to stand. A place costs the way still to go and the fire that it draws, less its shot."""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.bits import members
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int8, Record, scratch, wide
from ot_envs.core.spec import NONE

from ..data import catalog
from ..data.setup import Setup
from ..rules import actions
from ..rules.checks import all_rolls
from ..rules.combat import shooting, stealth
from ..rules.combat.unseen import as_seen
from ..rules.flow import stages
from ..rules.mission import briefing
from ..rules.state import CHARGES_SET, SIDE_SLOTS, State, Unit
from ..rules.terrain import movement
from ..rules.terrain.board import (
    OPENINGS,
    PLACE_COUNT,
    RADIUS,
    STEPS,
    cell_of,
    cover,
    distance,
    in_arc,
    in_cover,
    is_any,
    sees,
)
from ..rules.terrain.charts import way
from ..rules.terrain.paths import FAR, INCH, Field, Search
from ..rules.units import carries, foes, is_armed, is_threat, knows, vip
from . import aims

_WORST = 1_000_000
_NEAR_ENOUGH, _ON_THE_SPOT = 3 * INCH, INCH  # to a goal that it need not touch
# Danger, in faces of an enemy's shot.
_CLOSE_QUARTERS, _ALARM, _FATAL_ALARM, _CONTAMINATION = 2, 10, 20, 12
# Costs, in the units of `aims.urgency`.
_A_FACE_AGAINST, _A_FACE_FOR = 4, 2
_LOSING_STEALTH, _A_HIDING_PLACE, _A_PLACE_FOR_SMOKE, _A_DOORWAY = 60, 60, 16, 6
_SEARCHERS_TO_FIND = 5  # each one in sight brings this share of the danger to a hidden unit


class _Foe(Record):
    """What is the same about a foe for every place."""

    cell: int  # where it was last seen
    bands: int  # in which it can shoot, as a set
    need: int  # to hit the unit
    bonus: int
    own_need: int  # for the unit to hit it
    worth: int  # of each face that hits it
    eyes: int  # inches within which it would notice the unit
    alarm: int  # the cost of being noticed
    searches: bool


class Outlook(Record):
    """A unit's view of the fight, from which each place is judged."""

    goal: int
    pace: int  # the cost of an inch still to go
    enough: int  # of path: as near to the goal as it wants to be
    bands: int
    bonus: int
    hidden: bool
    would_hide: bool
    listeners: int  # the foes near enough to end its Stealth during a Move
    came: Annotated[Array[Int8], PLACE_COUNT]  # the last step of the path to each place
    count: int
    foes: Annotated[Array[_Foe], SIDE_SLOTS]


class Prospect(Record):
    danger: int  # from the foes who could shoot or find a unit there
    cost: int  # with the danger
    shot: int  # what the best shot from there is worth


class Choices(Record):
    """The least cost of a place: with no shot to take there, and with one."""

    quiet: int
    shooting: int


@rule
def _bands(setup: Setup, unit: Unit) -> int:
    bands = 0
    for hand in range(2):
        if unit.weapons[hand] != NONE and not unit.jammed[hand]:
            bands |= setup.weapons[unit.weapons[hand]].bands
    return bands


@rule
def survey(state: State, setup: Setup, unit: Unit, outlook: Outlook) -> None:
    outlook.goal, outlook.pace = aims.goal(state, unit), aims.urgency(state, setup, unit)
    if not aims.has_work(state, setup, unit):
        outlook.enough = _ON_THE_SPOT if aims.is_racing(state, setup, unit) else _NEAR_ENOUGH
    outlook.bands = _bands(setup, unit)
    outlook.bonus = all_rolls(state, setup, unit) + stealth.ambush_bonus(unit)
    outlook.hidden = bits.has(state.stealthed, unit.slot)
    outlook.would_hide = not outlook.hidden and aims.wants_stealth(state, setup, unit)
    spare = scratch(Unit)
    for slot in members(foes(state, unit) & ~vip(state)):
        foe = as_seen(state.units[slot], unit.side, spare)
        _size_up(state, setup, unit, foe, outlook.foes[outlook.count])
        outlook.count += 1
        keen = not foe.unaware or bits.has(state.lit, slot)
        if outlook.hidden and keen and distance(unit.cell, foe.seen_at) <= RADIUS + stealth.EARSHOT:
            outlook.listeners |= bits.only(slot)


@rule
def _size_up(state: State, setup: Setup, unit: Unit, foe: Unit, seen: _Foe) -> None:
    mission = state.mission
    seen.cell, seen.bands = foe.seen_at, _bands(setup, foe)
    seen.need = shooting.shot_need(state, setup, foe, unit)
    seen.bonus = setup.profiles[foe.kind].modifier - foe.mw
    if knows(foe, catalog.HEAVY_WEAPONS):
        seen.bonus += 1
    seen.eyes = setup.house.notice_range if foe.unaware else FAR
    provoked = foe.attacker != NONE or mission.alert >= catalog.ELEVATED
    seen.searches = not foe.unaware and (provoked or not is_threat(setup, foe))
    radio = setup.scenarios[mission.scenario].radios or not is_armed(foe)
    if radio and is_threat(setup, foe) and not mission.alarm:
        seen.alarm = _FATAL_ALARM if mission.scenario == catalog.SURVEILLANCE else _ALARM
    if not bits.has(state.stealthed, foe.slot):
        seen.own_need = shooting.shot_need(state, setup, unit, foe)
        seen.worth = aims.priority(state, setup, unit, foe)


@inlined
def _faces(need: int, bonus: int) -> int:
    """Those that hit, with a Mortal Wound counted as three."""
    return 1 if need > 6 else 2 + min(max(7 - need + bonus, 1), 5)


@rule
def _gives_away(state: State, unit: Unit, outlook: Outlook, cell: int) -> bool:
    """Whether a step on the way there would be in a beam, or in the open near an alert foe."""
    while outlook.listeners and cell != unit.cell:
        for slot in members(outlook.listeners):
            foe = state.units[slot]
            if distance(foe.seen_at, cell) <= stealth.EARSHOT and sees(
                state.board, foe.seen_at, cell
            ):
                lit = bits.has(state.lit, slot) and in_arc(foe.seen_at, foe.beam, cell, False)
                if lit or not (foe.unaware or in_cover(state.board, cell)):
                    return True
        cell -= wide(STEPS[outlook.came[movement.place_of(unit.cell, cell)]])
    return False


@rule
def judge(state: State, unit: Unit, outlook: Outlook, cell: int, out: Prospect) -> None:
    """Fill in what the unit could expect at a cell."""
    board = state.board
    fire = searches = out.shot = 0
    watched = False
    for i in range(outlook.count):
        foe = outlook.foes[i]
        if not sees(board, foe.cell, cell):
            continue
        inches = distance(foe.cell, cell)
        band, watched = shooting.band(inches), True
        if bits.has(outlook.bands, band) and foe.worth:
            bonus = outlook.bonus - cover(board, foe.cell, cell) - max(band - 1, 0)
            out.shot = max(out.shot, _A_FACE_FOR * foe.worth * _faces(foe.own_need, bonus))
        if inches <= foe.eyes:
            fire += foe.alarm
            if bits.has(foe.bands, band):
                fire += _faces(foe.need, foe.bonus - cover(board, cell, foe.cell))
            if foe.bands and inches <= catalog.SHORT_RANGE:  # a charge or a grenade
                fire += _CLOSE_QUARTERS
        if foe.searches:
            searches += 1
    out.danger = fire * _A_FACE_AGAINST
    if outlook.hidden and _gives_away(state, unit, outlook, cell):
        out.danger += _LOSING_STEALTH
    elif outlook.hidden:
        out.danger = out.danger * min(searches, _SEARCHERS_TO_FIND) // _SEARCHERS_TO_FIND
    out.cost = out.danger + _ground_cost(state, unit, outlook, cell)
    if outlook.would_hide and in_cover(board, cell):
        if not watched:
            out.cost -= _A_HIDING_PLACE
        elif carries(unit, catalog.SMOKE_CHARGES):
            out.cost -= _A_PLACE_FOR_SMOKE


@inlined
def _ground_cost(state: State, unit: Unit, outlook: Outlook, cell: int) -> int:
    mission = state.mission
    length = max(way(state.fields[outlook.goal], cell), outlook.enough)
    if mission.armed == CHARGES_SET and unit.side == mission.attacker:  # it must get clear
        length = max(catalog.BLAST_RADIUS + 1 - distance(cell, mission.prize), 0) * 4 * INCH
    cost = length * outlook.pace // INCH
    if state.board.contaminated[cell]:
        cost += _CONTAMINATION * _A_FACE_AGAINST
    if is_any(state.board, cell, OPENINGS):  # it would be in its friends' way
        cost += _A_DOORWAY
    return cost


@rule
def _cost_of_shooting(
    unit: Unit, here: Prospect, there: Prospect, cell: int, allowance: int
) -> int:
    """A split Move can step out, shoot and step back."""
    can_return = 2 * distance(unit.cell, cell) * INCH < allowance
    return (min(there.cost, here.cost) if can_return else there.cost) - there.shot


@rule
def weigh(
    state: State,
    setup: Setup,
    unit: Unit,
    outlook: Outlook,
    here: Prospect,
    allowance: int,
    best: Choices,
) -> None:
    """What a Move would offer, before it is chosen."""
    field, work, there = scratch(Field), scratch(Search), scratch(Prospect)
    movement.explore(state, setup, unit, min(allowance, movement.LEG), field, work)
    for place in range(PLACE_COUNT):
        outlook.came[place] = work.came[cell_of(unit.cell, place)]
    best.quiet = best.shooting = _WORST
    for place in range(1, PLACE_COUNT):
        cell = cell_of(unit.cell, place)
        if field.left[cell] > 0:
            judge(state, unit, outlook, cell, there)
            best.quiet = min(best.quiet, there.cost)
            cost = _cost_of_shooting(unit, here, there, cell, allowance)
            best.shooting = min(best.shooting, cost)


@rule
def choose(state: State, setup: Setup, unit: Unit) -> int:
    """The answer to a question of where. Smoke goes at its own feet."""
    task = state.task
    if task.stage == stages.THROW:
        frag = task.action == actions.THROW + catalog.FRAG
        cell = aims.best_blast(state, setup, unit, catalog.SHORT_RANGE) if frag else unit.cell
        return NONE if cell == NONE else actions.PLACE + movement.place_of(unit.cell, cell)
    outlook, here, there = scratch(Outlook), scratch(Prospect), scratch(Prospect)
    survey(state, setup, unit, outlook)
    will_shoot = task.stage == stages.MOVEMENT and unit.actions > 0 and not unit.has_shot
    will_shoot = will_shoot and not (unit.escorting or aims.is_running(state, setup, unit))
    if task.stage >= stages.MOVEMENT:
        for place in range(PLACE_COUNT):
            outlook.came[place] = state.came[place]
    else:
        outlook.listeners = 0
    judge(state, unit, outlook, state.origin, here)
    best, least = NONE, _WORST
    for place in range(PLACE_COUNT):
        if state.places[place]:
            cell = cell_of(state.origin, place)
            judge(state, unit, outlook, cell, there)
            cost = there.cost
            if will_shoot:
                cost = _cost_of_shooting(unit, here, there, cell, task.allowance)
            if cost < least:
                best, least = actions.PLACE + place, cost
    return best


@rule
def choose_sector(state: State, setup: Setup, unit: Unit, mask: Mask) -> int:
    """The one with the best place to deploy."""
    outlook, there = scratch(Outlook), scratch(Prospect)
    survey(state, setup, unit, outlook)
    best, least = NONE, _WORST
    for sector in range(briefing.SECTORS):
        centre = briefing.centre_of(state, unit.side, sector)
        for place in range(PLACE_COUNT):
            if mask[actions.SECTOR + sector] and briefing.fits(state, centre, place, True):
                judge(state, unit, outlook, cell_of(centre, place), there)
                if there.cost < least:
                    best, least = actions.SECTOR + sector, there.cost
    return best
