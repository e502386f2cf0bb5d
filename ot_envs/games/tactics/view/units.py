"""The part of the observation that is about units."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int16, scratch, wide
from ot_envs.core.spec import NONE

from ..data import catalog
from ..data.options import CAMPAIGN
from ..data.setup import Setup, Weapon
from ..rules.combat import melee, shooting
from ..rules.combat.support import has_kit
from ..rules.combat.unseen import as_seen, known_watchers
from ..rules.mission.objectives import goal_of
from ..rules.state import SIDE_SLOTS, SQUAD, State, Unit
from ..rules.terrain.board import (
    DIRECTIONS,
    EAST,
    SOUTH,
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
from ..rules.units import (
    armor,
    carries,
    is_armed,
    is_machine,
    is_operator,
    knows,
    mobility,
    roster,
    side_of,
)
from .features import (
    ActivationView,
    CareerView,
    FoeDetail,
    FoeView,
    Observation,
    UnitDetail,
    UnitView,
)

_BAND_STARTS = np.array([0, *(end + 1 for end in catalog.BAND_ENDS[:-1])])
_SILENT, _HEAVY, _SUPPRESSIVE, _RAPID, _SCATTER = range(len(catalog.PROPERTIES))
_SMOKE = bits.of((catalog.SMOKE_GRENADE, catalog.SMOKE_CHARGES))
_ONCE_A_MISSION = bits.of(
    (
        catalog.LAST_LINE,
        catalog.CALM_UNDER_FIRE,
        catalog.DRONE_OPERATOR,
        catalog.COUNTER_INTELLIGENCE,
    )
)


@rule
def observe_friends(state: State, setup: Setup, seat: int, centre: int, out: Observation) -> None:
    between = roster(state, seat) if not state.present & roster(state, seat) else 0
    for slot in members(state.present & side_of(seat) | between):
        unit, number = state.units[slot], slot % SIDE_SLOTS
        friend, detail = out.friends[number], out.friend_details[number]
        _observe_unit(
            state, setup, unit, state.watching, centre, state.to_move == seat, friend.unit
        )
        _observe_detail(state, setup, unit, state.watching, detail.unit)
        if not between:
            friend.way = way(state.fields[goal_of(state, unit)], unit.cell) // INCH
        if is_operator(unit):
            friend.kind[unit.kind] = 1
        else:
            detail.npc = 1 + unit.kind - catalog.ASSET
    if setup.mode == CAMPAIGN:
        for slot in members(roster(state, SQUAD)):
            _observe_career(state.units[slot], out.careers[slot])


@rule
def observe_foes(
    state: State, setup: Setup, seat: int, centre: int, actor: int, out: Observation
) -> None:
    """`actor` is the unit on the board that the seat is deciding for, or NONE."""
    watchers, spare = known_watchers(state, seat), scratch(Unit)
    for slot in members(state.present & side_of(1 - seat)):
        unit, number = as_seen(state.units[slot], seat, spare), slot % SIDE_SLOTS
        foe, detail = out.foes[number], out.foe_details[number]
        _observe_unit(state, setup, unit, watchers, centre, state.to_move == seat, foe.unit)
        _observe_detail(state, setup, unit, watchers, detail.unit)
        _observe_kind(unit, detail)
        foe.range, foe.drift = distance(centre, unit.cell), unit.drift
        foe.unaware, foe.marked = unit.unaware, unit.marked
        if actor != NONE:
            _observe_odds(state, setup, state.units[actor], unit, foe)
            cell = unit.cell
            for direction in range(len(DIRECTIONS)):
                out.foes_towards[direction] += wide(in_arc(centre, direction, cell, False))


@inlined
def _faces(unit: Unit, attribute: int) -> int:
    return 7 - wide(unit.ratings[attribute])


@rule
def observe_actor(state: State, setup: Setup, unit: Unit, out: Observation) -> None:
    view = out.actor
    for attribute in range(len(unit.ratings)):
        out.actor_ratings[attribute] = _faces(unit, attribute)
    if unit.evolution != NONE:
        out.actor_evolution[unit.evolution] = 1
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
    view.shoot = _faces(unit, catalog.SHOOT) if is_armed(unit) else 0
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
    if sees(state.board, actor.cell, unit.cell):
        view.in_sight, view.shelter = 1, cover(state.board, actor.cell, unit.cell)
        if not bits.has(state.stealthed, unit.slot):
            for hand in members(shooting.hands_in_range(setup, actor, wide(view.range), False)):
                active = actor.slot == state.mission.active
                manner = shooting.OWN_SHOT if active else shooting.RETURN_FIRE
                view.hits[hand] = shooting.faces_that_hit(state, setup, actor, unit, hand, manner)


@inlined
def _observe_kind(unit: Unit, view: FoeDetail) -> None:
    if is_operator(unit):
        view.kind[unit.kind] = 1
    elif is_machine(unit):
        view.machine = 1 + unit.kind - catalog.DRONE
    else:
        view.tier = 1 + unit.kind - catalog.ASSET


@rule
def _observe_detail(
    state: State, setup: Setup, unit: Unit, watchers: int, view: UnitDetail
) -> None:
    for specialization in members(unit.specs):
        view.specialization[specialization % catalog.SPECS_PER_CLASS] = 1
    for hand in range(2):
        if unit.weapons[hand] != NONE:
            weapon = setup.weapons[unit.weapons[hand]]
            view.longest[hand] = 0 if unit.jammed[hand] else weapon.farthest
            count_properties(weapon, view.properties)
            if hand == catalog.PRIMARY:
                view.shortest, view.stressed = shortest_range(weapon), unit.stressed[hand]
    view.frag, view.smoke = carries(unit, catalog.FRAG), bits.count(unit.carried & _SMOKE)
    view.kit, view.sensing = has_kit(state, unit), bits.has(state.sensing, unit.slot)
    view.items, view.mobi = bits.count(unit.carried), mobility(setup, unit) // INCH
    view.edge, view.can_react, view.lost = unit.edge, shooting.can_react(unit), unit.lost
    view.reserves = _reserves(unit)
    view.shot_bonus = shooting.shooter_bonus(state, setup, unit, catalog.PRIMARY)
    view.fight_bonus = melee.fight_bonus(state, setup, unit)
    view.burdened = unit.burdened
    view.locked, view.sustaining, view.called = unit.locked, unit.sustain, unit.called
    if bits.has(watchers, unit.slot) and unit.arc != NONE:
        width = 2 if knows(unit, catalog.LONG_WATCH) else 1
        view.arc[0], view.arc[1] = width * EAST[unit.arc], width * SOUTH[unit.arc]


@inlined
def _reserves(unit: Unit) -> int:
    """A unit seldom has more than one, so its class and specialization tell which."""
    abilities = bits.count(unit.specs & _ONCE_A_MISSION & ~unit.spec_spent)
    if unit.evolution != NONE and not unit.evolution_spent:
        abilities += 1
    return abilities + unit.pressure + wide(unit.cheap_watch) + wide(unit.unslowed)


@rule
def shortest_range(weapon: Weapon) -> int:
    return wide(_BAND_STARTS[bits.lowest(weapon.bands)])


@rule
def count_properties(weapon: Weapon, counts: Array[Int16]) -> None:
    counts[_SILENT] += weapon.silent
    counts[_HEAVY] += weapon.heavy
    counts[_SUPPRESSIVE] += weapon.suppressive
    counts[_RAPID] += weapon.rapid
    counts[_SCATTER] += weapon.scatter


@inlined
def _observe_career(unit: Unit, view: CareerView) -> None:
    if unit.evolution != NONE:
        view.evolution[unit.evolution] = 1
    view.xp, view.distinguished = unit.xp, unit.distinguished
    view.hidden_for, view.old_wound = unit.hidden_for, unit.old_wound


@rule
def observe_activation(state: State, seat: int, view: ActivationView) -> None:
    unit = as_seen(state.units[state.mission.active], seat, scratch(Unit))
    view.own, view.actions, view.attacks = unit.side == seat, unit.actions, unit.attacks
    view.stride, view.may_resume = unit.stride, unit.may_resume
    view.acted, view.moved, view.escorting = unit.acted, unit.moved, unit.escorting
    view.has_shot = wide(unit.has_shot) + wide(unit.shot_heavy)
    view.first_through = wide(unit.first_through) + wide(unit.kicked_in)
    view.boosted, view.turned_light = unit.boosted, unit.turned_light
    view.struggled, view.stopped = unit.struggled, unit.stopped
    view.began_pinned = unit.began_pinned
