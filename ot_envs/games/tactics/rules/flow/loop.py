"""The engine's verbs, and the loop that plays tasks until a seat must decide."""

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import assign, clear, wide
from ot_envs.core.spec import NONE, OVER
from ot_envs.core.table import Table

from ...data import catalog
from ...data.options import CAMPAIGN, SKIRMISH
from ...data.setup import Setup
from .. import actions, checks
from ..campaign import jobs
from ..combat import grenades, melee, shooting, stealth, unseen, wounds
from ..mission import alert, briefing, enemy_ai, objectives, squad
from ..state import MAX_TASKS, SIDE_SLOTS, THREAT, State, Task
from ..terrain.charts import chart
from ..units import side_of
from . import answers, deeds, questions, stages, turns
from .stages import push, top


@rule
def reset(state: State, setup: Setup, table: Table) -> None:
    """Set up in the order of §25; a campaign first settles its obligation (§26)."""
    state.campaign.obligation = state.campaign.requisition = NONE
    state.campaign.supply = max(setup.supplies[0], setup.best_supply)
    for side in range(2):
        squad.disband(state, setup, side)
    briefing.brief(state, setup, table)
    push(state, stages.MUSTER, 0)
    if setup.mode == CAMPAIGN:
        push(state, stages.OLD_WOUND, 0)
    briefing.gather(state, setup)
    if setup.mode == CAMPAIGN:
        push(state, stages.OBLIGATION, 0)
    if top(state).stage == stages.MUSTER:
        _pop(state)
        briefing.muster(state, setup, table)
    _pop(state)
    state.to_move = state.task.unit // SIDE_SLOTS


@rule
def _pop(state: State) -> None:
    assign(state.task, top(state))
    clear(top(state))  # so that equal positions are equal records
    state.depth -= 1


@rule
def step(state: State, setup: Setup, table: Table, verb: int, argument: int) -> None:
    """Take a seat's answer, then play on until a seat must decide again."""
    task, action = state.task, verb + argument
    while state.to_move != OVER:
        if action != NONE:
            _answer(state, setup, table, task, action)
            action = NONE
        if state.mission.decided:
            jobs.end_mission(state, setup, table)
            continue
        pending = top(state)
        if stages.PERSONAL[pending.stage] and not bits.has(state.present, pending.unit):
            _pop(state)
            continue
        if stages.QUESTIONS <= pending.stage < stages.ROLLS and not pending.face:
            checks.throw_die(state, table)
            continue
        _pop(state)
        if task.stage >= stages.ROLLS:
            _proceed(state, setup, table, task)
        elif task.stage >= stages.QUESTIONS:
            _resolve(state, setup, table, task)
        elif not questions.is_moot(state, setup, task):
            side = task.unit // SIDE_SLOTS
            automatic = side == THREAT and setup.mode <= CAMPAIGN
            if automatic and task.stage == stages.ACTION:
                enemy_ai.act(state, setup, state.units[task.unit])
            elif automatic and task.stage == stages.MOVEMENT:
                enemy_ai.march(state, setup, table, task)
            else:
                stealth.before_asking(state, setup, task)
                questions.survey(state, setup, task)
                if not automatic:
                    state.to_move = side
                    return
                action = enemy_ai.answer(state, setup, task)


@rule
def _answer(state: State, setup: Setup, table: Table, task: Task, action: int) -> None:
    verb = wide(actions.VERB_OF[action])
    if task.stage < stages.REACTION:
        answers.go(state, setup, table, task, verb, action - verb)
    elif task.stage < stages.ZONE:
        answers.in_battle(state, table, task, verb, action - verb)
    elif task.stage < stages.OBLIGATION:
        answers.in_setup(state, setup, table, task, verb, action - verb)
    else:
        answers.in_campaign(state, setup, table, task, verb, action - verb)


@rule
def _resolve(state: State, setup: Setup, table: Table, task: Task) -> None:
    """A die has been rolled, and perhaps rerolled."""
    stage, passed = task.stage, checks.passed(task)
    if task.attribute == catalog.TACT and not passed:
        stealth.fumble(state, table, state.units[task.unit])
    if stage == stages.SHOT_ROLL:
        shooting.resolve(state, setup, table, task)
    elif stage == stages.ATTACK_ROLL:
        melee.defend(state, setup, task)
    elif stage == stages.DEFENCE_ROLL:
        melee.settle(state, setup, table, task)
    elif stage == stages.THROW_ROLL:
        grenades.land(state, setup, table, task)
    elif stage == stages.GUTS_ROLL:
        wounds.hold_or_break(state, setup, table, task)
    elif stage == stages.FATE_ROLL:
        jobs.meet_fate(state, table, task)
    elif stage == stages.DOWNTIME_ROLL:
        jobs.profit(state, task)
    elif passed:
        deeds.succeed(state, setup, table, task)
    else:
        deeds.fail(state, table, task)


@rule
def _proceed(state: State, setup: Setup, table: Table, task: Task) -> None:
    """Carry out a step that needs no decision."""
    stage = task.stage
    if stage == stages.PERFORM:
        deeds.perform(state, setup, table, task)
    elif stage == stages.SHOT:
        shooting.fire(state, setup, table, task)
    elif stage == stages.MELEE:
        melee.attack(state, setup, table, task)
    elif stage == stages.BLAST:
        grenades.blast(state, setup, table, task)
    elif stage == stages.WOUND:
        wounds.wound(state, setup, table, task)
    elif stage == stages.OUT:
        wounds.take_out(state, setup, table, task)
    elif stage == stages.WITNESS:
        wounds.witness(state, setup, task)
    elif stage == stages.LOOK:
        alert.look(state, setup, table, task)
    elif stage == stages.ALERT:
        alert.disturb(state, setup, table, task)
    elif stage == stages.ARRIVAL:
        alert.arrive(state, setup, table, task)
    elif stage == stages.CHART:
        state.mission.charted[task.field] = task.cell
        chart(state.board, task.cell, state.fields[task.field])
    elif stage == stages.BEGIN:
        turns.begin_activation(state, setup, table, state.units[task.unit])
    elif stage == stages.FINISH:
        turns.finish_activation(state, setup, task)
    elif stage == stages.NEXT:
        turns.next_activation(state, setup)
    elif stage == stages.ROUND:
        turns.begin_round(state, setup, table)
    elif stage == stages.END_PHASE:
        turns.end_phase(state, setup, table)
    elif stage == stages.SCORE:
        objectives.score(state, setup, table)
    elif stage == stages.BRIEFING:
        briefing.brief(state, setup, table)
    elif stage == stages.MUSTER:
        briefing.muster(state, setup, table)
    elif stage == stages.DEPLOY:
        briefing.begin_deployment(state, setup, task.unit // SIDE_SLOTS)
    else:
        jobs.recover(state, setup)


@rule
def resample(state: State, setup: Setup, table: Table, seat: int) -> None:
    """Deal anew what the seat cannot see: a squad not yet shown, and Stealth (rulings 15, 16)."""
    rival = 1 - seat
    if setup.mode <= CAMPAIGN:
        return
    if not bits.has(state.revealed, rival) and not setup.listed & side_of(rival):
        _rebuild(state, setup, table, rival)
    unseen.redraw(state, setup, table, seat)
    if state.to_move != OVER:
        questions.survey(state, setup, state.task)


@rule
def _rebuild(state: State, setup: Setup, table: Table, side: int) -> None:
    """Replace an unseen squad. One that is being built starts again."""
    if side == THREAT and setup.mode != SKIRMISH:
        return
    squad.disband(state, setup, side)
    building = stages.RECRUIT <= state.task.stage <= stages.KIT
    if building and state.to_move == side:
        for depth in range(MAX_TASKS):
            clear(state.stack[depth])
        state.depth = 0
        push(state, stages.MUSTER, 0)
        if side == 0 and setup.mode == SKIRMISH and not setup.listed & side_of(1):
            push(state, stages.RECRUIT, SIDE_SLOTS)
        push(state, stages.RECRUIT, side * SIDE_SLOTS)
        _pop(state)
    elif not (building and side == 1):  # blue builds after red
        squad.improvise(state, setup, table, side)
