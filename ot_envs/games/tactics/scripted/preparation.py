"""Before and between missions: the squad, the role and the campaign's choices."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from ..data import catalog
from ..data.options import SKIRMISH
from ..data.setup import Setup
from ..rules import actions
from ..rules.combat.shooting import MEDIUM_BAND, SHORT_BAND
from ..rules.flow import stages
from ..rules.state import MAX_OPERATORS, State, Unit
from ..rules.terrain.paths import FAR
from ..rules.units import roster
from . import places
from .picks import favourite, first_legal

# The classes that it recruits, in order, as far as the budget allows.
_SQUAD = np.array(
    [
        catalog.CLASSES.index(name)
        for name in ("Commando", "Commando", "Commando", "Medic", "Marksman", "Commando")
    ]
)
_SPECIALIZATIONS = np.array(
    [
        catalog.LAST_LINE,
        catalog.DESIGNATED_MARKSMAN,
        catalog.CLOSE_CUTS,
        catalog.ARMORED_HULL,
        catalog.TRAUMA_SURGEON,
        catalog.COUNTER_INTELLIGENCE,
    ]
)
_PER_OPERATOR = 130  # points that it keeps for each recruit still to come
_NEAR_BANDS = bits.of((SHORT_BAND, MEDIUM_BAND))
_BAND_WORTH, _SILENCE_WORTH = 100, 20  # points
_SHOPPING = np.array(
    [
        catalog.PLATING,
        catalog.GOGGLES,
        catalog.FLASHLIGHT,
        catalog.MEDKIT,
        catalog.SMOKE_CHARGES,
        catalog.MELEE_WEAPON,
        catalog.FRAG,
    ]
)
_DOWNTIME = np.array([catalog.RECOVER, catalog.LAY_LOW, catalog.REST, catalog.INTEL])
_REQUISITIONS = np.array([catalog.AIR_SUPPORT, catalog.EXTRA_EDGE])
# The skirmishes in which it does better against itself as the attacker, with the built-in pack.
_BETTER_ATTACKED = bits.of(
    (catalog.EXTRACTION, catalog.ELIMINATION, catalog.RECOVERY, catalog.FIREFIGHT)
)


@rule
def choose(state: State, setup: Setup, unit: Unit, mask: Mask, noise: int) -> int:
    stage, recruited = state.task.stage, bits.count(roster(state, state.to_move))
    if stage == stages.RECRUIT:
        wanted = actions.RECRUIT + wide(_SQUAD[recruited % len(_SQUAD)])
        return wanted if mask[wanted] else first_legal(mask, actions.RECRUIT, catalog.CLASS_COUNT)
    if stage == stages.SPECIALIZATION:
        return actions.SPECIALIZE + wide(_SPECIALIZATIONS[unit.kind]) % catalog.SPECS_PER_CLASS
    if stage == stages.PRIMARY or stage == stages.SIDEARM:
        return _weapon(setup, unit, mask)
    if stage == stages.KIT:
        to_come = min(MAX_OPERATORS, setup.budget // _PER_OPERATOR) - recruited
        return _next_item(setup, mask, state.funds[unit.side] - max(to_come, 0) * _PER_OPERATOR)
    if stage == stages.ZONE:
        attacks = bits.has(_BETTER_ATTACKED, state.mission.scenario)
        return actions.ZONE + (actions.SOUTH if attacks else actions.NORTH)
    if stage == stages.SECTOR:
        return places.choose_sector(state, setup, unit, mask)
    if stage == stages.MOTIVATION:
        return actions.MOTIVATE + noise % catalog.MOTIVATION_COUNT
    if stage == stages.OBLIGATION:
        return actions.ACCEPT
    if stage == stages.DOWNTIME:
        return favourite(mask, actions.DOWNTIME, _DOWNTIME)
    if stage == stages.REQUISITION:
        return favourite(mask, actions.REQUISITION, _REQUISITIONS)
    if stage == stages.EVOLUTION:
        return actions.EVOLVE + catalog.HARD_TO_KILL
    return actions.IMPROVE + catalog.SHOOT


@rule
def _weapon(setup: Setup, unit: Unit, mask: Mask) -> int:
    """A silent one for the nearest bands, which keeps Stealth; then the cheapest sidearm."""
    best, most = NONE, 0
    for number in range(setup.weapon_count):
        weapon = setup.weapons[number]
        worth = FAR - weapon.cost
        if unit.weapons[catalog.PRIMARY] == NONE:
            worth += _BAND_WORTH * bits.count(weapon.bands & _NEAR_BANDS)
            worth += _SILENCE_WORTH if weapon.silent else 0
        if mask[actions.WEAPON + number] and worth > most:
            best, most = number, worth
    if best == NONE or (mask[actions.PASS] and _is_louder_than_a_sidearm(setup, best)):
        return NONE
    return actions.WEAPON + best


@rule
def _is_louder_than_a_sidearm(setup: Setup, primary: int) -> bool:
    """Whether the points for this primary would buy a silent sidearm instead."""
    points = setup.weapons[primary].cost + setup.cheapest_sidearm
    for number in range(0 if setup.weapons[primary].silent else setup.weapon_count):
        weapon = setup.weapons[number]
        if weapon.sidearm and weapon.silent and weapon.cost <= points:
            return True
    return False


@rule
def _next_item(setup: Setup, mask: Mask, spare: int) -> int:
    for i in range(len(_SHOPPING)):
        item = wide(_SHOPPING[i])
        affordable = setup.items[item].cost <= max(spare, 0)
        if mask[actions.ITEM + item] and affordable and _is_useful(setup, item):
            return actions.ITEM + item
    return NONE


@rule
def _is_useful(setup: Setup, item: int) -> bool:
    if item == catalog.GOGGLES:
        return setup.visibility == catalog.DIM or setup.visibility == catalog.DARK
    return item != catalog.FLASHLIGHT or setup.mode == SKIRMISH  # the Enemy AI never hides
