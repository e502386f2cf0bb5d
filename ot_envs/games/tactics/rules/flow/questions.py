"""Each question: whether it needs asking, and its legal answers."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask, allow
from ot_envs.core.jit import rule
from ot_envs.core.records import scratch, wide
from ot_envs.core.spec import NONE

from ...data import catalog
from ...data.setup import Setup
from .. import actions
from ..campaign import jobs
from ..combat import grenades, shooting, stealth, support
from ..mission import briefing, squad
from ..state import SIDE_SLOTS, SQUAD, State, Task, Unit
from ..terrain import movement
from ..terrain.board import DIRECTIONS, PLACE_COUNT, in_contact
from ..units import opponents, roster, targets
from . import menu, stages, turns

_EITHER = bits.first(2)


@rule
def is_moot(state: State, setup: Setup, task: Task) -> bool:
    """Whether events since it was pushed have left nothing to decide."""
    unit, stage = state.units[task.unit], task.stage
    if stage == stages.ACTION:
        spent = unit.actions <= 0 and not menu.may_resume(unit)
        return spent and not stealth.bluffs(state, setup, unit)
    if stage == stages.MOVEMENT:
        return unit.stopped
    if stage == stages.CHARGE:
        gone = unit.stopped or not bits.has(opponents(state, unit), task.target)
        return gone or in_contact(state.board, unit.cell, state.units[task.target].cell)
    if stage == stages.SECOND_SHOT:
        return not shooting.second_targets(state, setup, task)
    if stage == stages.WATCH:
        return not bits.has(state.watching, unit.slot) or not _hands_on_watch(state, setup, task)
    if stage == stages.OLD_WOUND:
        return state.campaign.obligation != catalog.OLD_WOUND
    if stage == stages.PATIENT:
        return not jobs.wounded(state)
    if stage == stages.EVOLUTION:
        return not unit.distinguished or unit.evolution != NONE
    return stage == stages.ADVANCEMENT and not jobs.improvable(setup, unit)


@rule
def survey(state: State, setup: Setup, task: Task) -> None:
    """Work out `state.places`, if the question needs them."""
    if task.stage == stages.DEPLOYMENT:
        briefing.survey(state, task.cell)
    elif task.stage == stages.THROW:
        grenades.survey(state, state.units[task.unit])
    elif task.stage == stages.LAUNCH:
        support.survey_launch(state, state.units[task.unit])
    elif task.stage == stages.WIDEN:
        support.survey_wall(state, task.cell, wide(task.terrain))
    elif task.stage <= stages.REACTION:
        movement.survey(state, setup, task)


@rule
def _hands_on_watch(state: State, setup: Setup, task: Task) -> int:
    unit, target = state.units[task.unit], state.units[task.target]
    return shooting.hands_for(state, setup, unit, target, True)


@rule
def may_take_cover(state: State, unit: Unit) -> bool:
    """Only if there is cover to go to (§10, ruling 10)."""
    return shooting.can_react(unit) and state.choices > 0 and not movement.is_held(state, unit)


@rule
def _allow_units(mask: Mask, block: int, units: int) -> None:
    """Allow the actions that name these units, who are all of one side."""
    allow(mask, block, (units | units >> SIDE_SLOTS) & bits.first(SIDE_SLOTS))


@rule
def legal(state: State, setup: Setup, mask: Mask) -> None:
    task = state.task
    unit, stage = state.units[task.unit], task.stage
    if stage < stages.REACTION:
        for place in range(PLACE_COUNT):
            mask[actions.PLACE + place] = state.places[place] != 0
        mask[actions.ADVANCE] = mask[actions.ADVANCE + 1] = stage != stages.THROW
    elif stage == stages.ACTION or stage == stages.TARGET:
        _legal_deeds(state, setup, task, mask)
    elif stage < stages.ZONE:
        _legal_in_battle(state, setup, task, mask)
    elif stage < stages.OBLIGATION:
        _legal_in_setup(state, setup, unit, stage, mask)
    else:
        _legal_in_campaign(state, setup, unit, stage, mask)


@rule
def _legal_deeds(state: State, setup: Setup, task: Task, mask: Mask) -> None:
    offer = scratch(menu.Menu)
    menu.fill(state, setup, state.units[task.unit], offer)
    if task.stage == stages.ACTION:
        for deed in range(actions.DEEDS):
            mask[deed] = offer.choices[deed] != 0
        return
    choices = offer.choices[task.action]
    _allow_units(mask, wide(actions.BLOCK_FOR[actions.NEEDS[task.action]]), choices)
    mask[actions.PASS] = not choices  # only in a resampled world, where the unit is elsewhere


@rule
def _legal_in_battle(state: State, setup: Setup, task: Task, mask: Mask) -> None:
    """Reactions (§10), the order of play (§9) and each ability's "may" (§5, §7)."""
    unit, stage = state.units[task.unit], task.stage
    mask[actions.PASS] = stage not in (stages.ACTIVATION, stages.PRIORITY, stages.DISCIPLINE)
    if stage == stages.REACTION:
        shooter = state.units[task.target]
        allow(mask, actions.FIRE, shooting.hands_to_return_fire(state, setup, unit, shooter))
        _allow_units(mask, actions.FRIEND, shooting.shields(state, unit))
        mask[actions.TAKE_COVER] = may_take_cover(state, unit)
        mask[actions.DUCK] = shooting.can_react(unit) and not unit.prone
    elif stage == stages.ACTIVATION:
        _allow_units(mask, actions.FRIEND, turns.eligible(state, unit.side))
    elif stage == stages.SECOND_SHOT:
        _allow_units(mask, actions.FOE, shooting.second_targets(state, setup, task))
    elif stage == stages.WATCH:
        allow(mask, actions.FIRE, _hands_on_watch(state, setup, task))
    elif stage == stages.PRIORITY or stage == stages.RAPID:
        allow(mask, actions.GO, _EITHER)
    else:
        mask[actions.ACCEPT] = True
        if stage == stages.DISCIPLINE and bits.has(targets(state, unit), task.target):
            allow(mask, actions.DIRECTION, bits.first(len(DIRECTIONS)))


@rule
def _legal_in_setup(state: State, setup: Setup, unit: Unit, stage: int, mask: Mask) -> None:
    """Building a squad (§6) and setting up (§25)."""
    if stage == stages.ZONE:
        allow(mask, actions.ZONE, _EITHER)
    elif stage == stages.SECTOR:
        allow(mask, actions.SECTOR, briefing.open_sectors(state, unit.side))
    elif stage == stages.MOTIVATION:
        allow(mask, actions.MOTIVATE, bits.first(catalog.MOTIVATION_COUNT))
    elif stage == stages.RECRUIT:
        allow(mask, actions.RECRUIT, squad.classes_for(state, setup, state.to_move))
        mask[actions.PASS] = squad.is_complete(state, setup, state.to_move)
    elif stage == stages.SPECIALIZATION:
        allow(mask, actions.SPECIALIZE, bits.first(catalog.SPECS_PER_CLASS))
    elif stage == stages.KIT:
        allow(mask, actions.ARMOR, squad.armor_for(state, setup, unit))
        allow(mask, actions.ITEM, squad.items_for(state, setup, unit))
        mask[actions.PASS] = True
    else:
        allow(mask, actions.WEAPON, squad.weapons_for(state, setup, unit, stage - stages.PRIMARY))
        mask[actions.PASS] = stage == stages.PRIMARY


@rule
def _legal_in_campaign(state: State, setup: Setup, unit: Unit, stage: int, mask: Mask) -> None:
    """The obligation (§26) and the choices between missions (§27)."""
    if stage == stages.OBLIGATION:
        allow(mask, actions.OWE, bits.first(len(catalog.OBLIGATIONS)))
        mask[actions.ACCEPT] = True
    elif stage == stages.BORROWED_GEAR:
        mask[actions.ACCEPT], mask[actions.PASS] = jobs.can_return_gear(state, setup), True
    elif stage == stages.OLD_WOUND:
        allow(mask, actions.FRIEND, roster(state, SQUAD))
    elif stage == stages.PATIENT:
        allow(mask, actions.FRIEND, jobs.wounded(state))
    elif stage == stages.DOWNTIME:
        allow(mask, actions.DOWNTIME, jobs.downtimes_for(state, unit))
    elif stage == stages.REQUISITION:
        earned = state.campaign.tier * jobs.REQUISITIONS_A_TIER
        allow(mask, actions.REQUISITION, bits.first(earned))
    elif stage == stages.EVOLUTION:
        allow(mask, actions.EVOLVE, bits.first(len(catalog.EVOLUTIONS)))
        mask[actions.PASS] = True
    else:
        allow(mask, actions.IMPROVE, jobs.improvable(setup, unit))
        mask[actions.PASS] = True
