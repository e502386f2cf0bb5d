"""Carrying out what cards and the Special Actions Table say (§9, §12, scenario §6 and §7)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw, roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import vocabulary as do
from ..data.setup import Setup, Step
from ..data.values import VALUE_COUNT, value_of, worth
from . import board, cards, combat, events, rolls, team
from .state import (
    ACCOMPLISHED,
    CHOICE,
    EFFECT,
    END,
    FOR_CHALLENGE,
    LOSING,
    MOVEMENT,
    REINFORCING,
    REPAIRING,
    REVERTING,
    State,
)
from .steps import go_on, go_to


@rule
def perform(state: State, setup: Setup, table: Table) -> None:
    """Carry out the current step, or ask what it needs to know."""
    step = setup.steps[state.step]
    verb = step.verb
    if do.REINFORCE <= verb <= do.GIVE_UP or verb == do.REVERT:
        _select(state, setup, table)
    elif verb == do.CHOOSE:
        open_to = options(state, setup)
        if bits.count(open_to) == 1:
            choose(state, setup, bits.lowest(open_to))
        else:
            state.phase = CHOICE
    elif verb == do.COMBAT or verb == do.SWARM:
        base = state.net if verb == do.COMBAT else bits.count(board.hostile(state, setup))
        combat.begin(state, setup, table, base + step.amount)
    elif verb == do.CHALLENGE or verb == do.OBJECTIVE:
        extra = state.net if verb == do.OBJECTIVE else 0  # §13
        rolls.ready(
            state, setup, FOR_CHALLENGE, step.symbols, team.full_values(state, setup), extra
        )
    elif verb == do.NET_CHECK:
        face = roll(table)
        report(table, events.NET_CHECKED, face, state.net)
        go_on(state, setup, face <= state.net)
    elif verb == do.IF_TEAM_HAS:
        go_on(state, setup, state.team & step.units != 0)
    elif verb == do.MOVE:
        state.phase = MOVEMENT
    else:
        _apply(state, setup, table, step)
        go_to(state, setup, step.then)


@rule
def challenge_rolled(state: State, setup: Setup, table: Table, dice: int, positives: int) -> None:
    needed = setup.steps[state.step].amount
    report(table, events.CHALLENGED, dice, positives, needed)
    go_on(state, setup, positives >= needed)


@rule
def options(state: State, setup: Setup) -> int:
    """The verbs that the options of a choice start with: those that can be met in full, if any."""
    offered = possible = 0
    option = setup.steps[state.step].then
    while option != END:
        step = setup.steps[option]
        offered |= 1 << step.verb
        if _possible(state, setup, step):
            possible |= 1 << step.verb
        option = step.rival
    return possible if possible else offered


@rule
def option_for(state: State, setup: Setup, verb: int) -> int:
    option = setup.steps[state.step].then
    while setup.steps[option].verb != verb:
        option = setup.steps[option].rival
    return option


@rule
def choose(state: State, setup: Setup, verb: int) -> None:
    go_to(state, setup, option_for(state, setup, verb))


@rule
def candidates(state: State, setup: Setup, step: Step) -> int:
    """The units that an effect could take or, for `revert`, the installations."""
    if step.verb == do.REVERT:
        return state.friendly & setup.installations
    if step.verb == do.REINFORCE:
        return step.units & team.recruit_pool(state, setup)
    if step.verb == do.RECRUIT:
        return step.units & team.recruit_pool(state, setup) & board.recruits_here(state, setup)
    if step.verb == do.REPAIR:
        return step.units & team.crashed(state, setup)
    if step.verb == do.CRASH:
        return step.units & team.troops(state, setup) & ~state.flipped
    return step.units & state.team


@rule
def take(state: State, setup: Setup, table: Table, chosen: int, side: int) -> None:
    """Apply the current effect to one of its candidates."""
    verb = setup.steps[state.step].verb
    if verb == do.REVERT:
        state.friendly &= ~(1 << chosen)
        report(table, events.REVERTED, chosen)
    elif verb == do.REINFORCE or verb == do.RECRUIT:
        team.join(state, table, chosen, side)
    elif verb == do.REPAIR:
        team.repair(state, table, chosen)
    elif verb == do.CRASH:
        team.hit(state, setup, table, chosen)
    elif verb == do.ELIMINATE:
        team.eliminate(state, setup, table, chosen)
    else:
        team.leave(state, setup, table, chosen, events.GAVE_UP)
    state.repeats -= 1
    state.phase = EFFECT


@rule
def missions_left(state: State, setup: Setup) -> int:
    """The cards that the face-down mission could be."""
    left = setup.first_missions & ~state.accomplished
    return left if left else setup.final_mission


@rule
def _select(state: State, setup: Setup, table: Table) -> None:
    step = setup.steps[state.step]
    verb, choices = step.verb, candidates(state, setup, step)
    joining = verb == do.REINFORCE or verb == do.RECRUIT
    if state.repeats == 0 or choices == 0:
        if state.repeats and (verb == do.CRASH or verb == do.ELIMINATE):
            cards.lose_ops(state, table, 1)  # §12: an Op pays for units that the Team lacks
        go_to(state, setup, step.then)
    elif bits.count(choices) == 1 and not (joining and choices & setup.gear):
        take(state, setup, table, bits.lowest(choices), 0)
    elif joining:
        state.phase = REINFORCING
    elif verb == do.REPAIR:
        state.phase = REPAIRING
    else:
        state.phase = REVERTING if verb == do.REVERT else LOSING


@rule
def _possible(state: State, setup: Setup, step: Step) -> bool:
    verb = step.verb
    if do.REINFORCE <= verb <= do.REPAIR:
        return candidates(state, setup, step) != 0
    if do.CRASH <= verb <= do.GIVE_UP or verb == do.REVERT:
        return bits.count(candidates(state, setup, step)) >= step.amount
    if verb == do.LOSE_OPS:
        return state.decks.left >= step.amount
    if verb == do.LOWER_NET:
        return state.net > step.amount
    if verb == do.LOSE_TP:
        return state.team_points >= step.amount
    if verb == do.REVEAL:
        return state.mission == NONE
    if verb == do.CAPTURE:
        return board.site_in(state, state.cell) & board.hostile(state, setup) != 0
    return verb != do.BUILD or board.may_build(state)


@rule
def _apply(state: State, setup: Setup, table: Table, step: Step) -> None:
    """The effects that need no decision and have one way out."""
    verb, amount = step.verb, step.amount
    if verb == do.GAIN_OPS:
        cards.gain_ops(state, setup, table, amount)
    elif verb == do.LOSE_OPS:
        cards.lose_ops(state, table, amount)
    elif verb == do.RAISE_NET or verb == do.LOWER_NET:
        cards.change_net(state, setup, table, amount if verb == do.RAISE_NET else -amount)
    elif verb == do.GAIN_TP or verb == do.LOSE_TP:
        state.team_points = max(state.team_points + (amount if verb == do.GAIN_TP else -amount), 0)
        report(table, events.POINTS_CHANGED, state.team_points)
    elif verb == do.SKILL:
        for value in range(VALUE_COUNT):
            if bits.has(step.symbols, value):
                gain = min(amount, do.MAX_AMOUNT - value_of(state.skills, value))
                state.skills += worth(value, gain)
                report(table, events.SKILLED, gain, value)
    elif verb == do.NET_RUN:
        state.run_dice = min(state.run_dice + amount, do.MAX_AMOUNT)
        report(table, events.RUN_ALLOWED, state.run_dice)
    elif verb == do.REMOVE_CARD:
        cards.remove_card(state.decks, table)
    elif verb == do.RESHUFFLE_CARD:
        cards.reshuffle_card(state, setup, table)
    elif verb == do.ACCOMPLISH:
        state.ending = ACCOMPLISHED
    elif not _possible(state, setup, step):
        return
    elif verb == do.REVEAL:
        state.mission = draw(table, events.MISSION_DECK, missions_left(state, setup))
        state.nexus = board.random_cell(setup, table)
        report(table, events.REVEALED, state.mission, state.nexus)
    elif verb == do.CAPTURE:
        site = board.site_in(state, state.cell)
        state.friendly |= site
        report(table, events.CAPTURED, bits.lowest(site))
    elif verb == do.BUILD:
        board.build_taz(state, table)
