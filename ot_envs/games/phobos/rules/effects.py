"""Carrying out what cards and the Special Actions Table say (§9, §12, S6, S7)."""

from ot_envs.core import bits
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import vocabulary as do
from ..data.setup import END, Setup, Step
from ..data.sides import FRONT
from . import cards, combat, events, mission, movement, net, recruiting, rolls, sites, team
from .state import (
    CHOICE,
    EFFECT,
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
    """Carry out the effect at hand, or ask what it needs to know (§12)."""
    step = setup.steps[state.step]
    verb = step.verb
    if bits.has(do.SELECTING, verb):
        _select(state, setup, table)
    elif verb == do.CHOOSE:
        _offer_choice(state, setup)
    elif verb == do.COMBAT:  # §9, §15
        combat.begin(state, setup, table, state.net + step.amount)
    elif verb == do.SWARM:  # S6
        combat.begin(state, setup, table, bits.count(sites.hostile(state, setup)) + step.amount)
    elif verb == do.CHALLENGE or verb == do.OBJECTIVE:
        extra = state.net if verb == do.OBJECTIVE else 0  # §13, ruling 6
        values = team.full_values(state, setup)
        rolls.pick_up(state, setup, FOR_CHALLENGE, step.symbols, values, extra)
    elif verb == do.NET_CHECK:
        face = roll(table)
        report(table, events.NET_CHECKED, face, state.net)
        go_on(state, setup, face <= state.net)
    elif verb == do.IF_TEAM_HAS:  # S7
        go_on(state, setup, state.team & step.units != 0)
    elif verb == do.MOVE:  # §16
        state.phase = MOVEMENT
    else:
        _apply(state, setup, table, step)
        go_to(state, setup, step.then)


@rule
def challenge_rolled(state: State, setup: Setup, table: Table, dice: int, positives: int) -> None:
    """A challenge or an objective needs as many positives as its card says (§9, §12)."""
    needed = setup.steps[state.step].amount
    report(table, events.CHALLENGED, dice, positives, needed)
    go_on(state, setup, positives >= needed)


@rule
def options(state: State, setup: Setup) -> int:
    """A choice's options, by first verb: those that can be met in full, if any (ruling 14)."""
    offered = possible = 0
    option = setup.steps[state.step].then
    while option != END:
        step = setup.steps[option]
        offered |= bits.only(step.verb)
        if _possible(state, setup, step):
            possible |= bits.only(step.verb)
        option = step.next_option
    return possible if possible else offered


@rule
def option_for(state: State, setup: Setup, verb: int) -> int:
    """The first step of the option that starts with this verb (§12)."""
    option = setup.steps[state.step].then
    while setup.steps[option].verb != verb:
        option = setup.steps[option].next_option
    return option


@rule
def choose(state: State, setup: Setup, verb: int) -> None:
    """§12, §14."""
    go_to(state, setup, option_for(state, setup, verb))


@rule
def candidates(state: State, setup: Setup, step: Step) -> int:
    """The units that an effect could take or, for `revert`, the installations."""
    if step.verb == do.REVERT:  # never the TAZ (S5)
        return state.friendly & setup.installations
    if step.verb == do.REINFORCE:  # §12
        return step.units & recruiting.recruit_pool(state, setup)
    if step.verb == do.RECRUIT:  # §17, S5
        on_offer = recruiting.recruit_pool(state, setup) & recruiting.offered_here(state, setup)
        return step.units & on_offer
    if step.verb == do.REPAIR:  # §18
        return step.units & team.crashed(state, setup)
    if step.verb == do.CRASH:  # §4
        return step.units & team.troops(state, setup) & ~team.crashed(state, setup)
    return step.units & state.team


@rule
def take(state: State, setup: Setup, table: Table, chosen: int, side: int) -> None:
    """Apply the effect at hand to one of its candidates (§12)."""
    verb = setup.steps[state.step].verb
    if verb == do.REVERT:
        sites.revert(state, table, chosen)
    elif bits.has(do.JOINING, verb):
        team.join(state, table, chosen, side)
    elif verb == do.REPAIR:
        team.repair(state, table, chosen)
    elif verb == do.CRASH:
        team.hit(state, setup, table, chosen)
    elif verb == do.ELIMINATE:
        team.eliminate(state, setup, table, chosen)
    else:
        team.leave(state, setup, table, chosen, events.GAVE_UP)  # ruling 18
    state.repeats -= 1
    state.phase = EFFECT


@rule
def _offer_choice(state: State, setup: Setup) -> None:
    """The player is asked only if more than one option is open (ruling 14)."""
    open_options = options(state, setup)
    if bits.count(open_options) == 1:
        choose(state, setup, bits.lowest(open_options))
    else:
        state.phase = CHOICE


@rule
def _select(state: State, setup: Setup, table: Table) -> None:
    """Find the effect's next unit or installation, and ask if there is a choice (§12)."""
    step = setup.steps[state.step]
    verb, choices = step.verb, candidates(state, setup, step)
    joining = bits.has(do.JOINING, verb)
    has_two_sides_to_offer = joining and choices & setup.gear != 0
    if state.repeats == 0 or choices == 0:
        if state.repeats and (verb == do.CRASH or verb == do.ELIMINATE):
            cards.lose_ops(state, table, 1)  # an Op pays for units that the Team lacks (ruling 14)
        go_to(state, setup, step.then)
    elif bits.count(choices) == 1 and not has_two_sides_to_offer:
        take(state, setup, table, bits.lowest(choices), FRONT)
    elif joining:
        state.phase = REINFORCING
    elif verb == do.REPAIR:
        state.phase = REPAIRING
    elif verb == do.REVERT:
        state.phase = REVERTING
    else:
        state.phase = LOSING


@rule
def _possible(state: State, setup: Setup, step: Step) -> bool:
    """Whether a gain would do anything, or a loss can be paid in full (ruling 14)."""
    verb = step.verb
    if bits.has(do.JOINING, verb) or verb == do.REPAIR:
        return candidates(state, setup, step) != 0
    if bits.has(do.SELECTING, verb):
        return bits.count(candidates(state, setup, step)) >= step.amount
    if verb == do.LOSE_OPS:
        return state.decks.left >= step.amount
    if verb == do.LOWER_NET:
        return state.net - step.amount >= net.LOWEST
    if verb == do.LOSE_TP:
        return state.team_points >= step.amount
    if verb == do.REVEAL:
        return state.mission == NONE
    if verb == do.CAPTURE:
        return sites.may_capture(state, setup)
    if verb == do.BUILD:
        return sites.may_build(state)
    return True


@rule
def _apply(state: State, setup: Setup, table: Table, step: Step) -> None:
    """The effects that need no decision and have one way out (§12)."""
    verb, amount = step.verb, step.amount
    if verb == do.GAIN_OPS:
        cards.gain_ops(state, setup, table, amount)
    elif verb == do.LOSE_OPS:
        cards.lose_ops(state, table, amount)
    elif verb == do.RAISE_NET or verb == do.LOWER_NET:
        net.change(state, setup, table, amount if verb == do.RAISE_NET else -amount)
    elif verb == do.GAIN_TP or verb == do.LOSE_TP:
        recruiting.change_points(state, table, amount if verb == do.GAIN_TP else -amount)
    elif verb == do.SKILL:
        for symbol in bits.members(step.symbols):
            team.gain_skill(state, table, symbol, amount)
    elif verb == do.NET_RUN:  # §14
        state.run_dice = min(state.run_dice + amount, do.MAX_AMOUNT)
        report(table, events.RUN_ALLOWED, state.run_dice)
    elif verb == do.REMOVE_CARD:
        cards.remove_card(state.decks, table)
    elif verb == do.RESHUFFLE_CARD:
        cards.reshuffle_card(state, setup, table)
    elif verb == do.SCATTER:
        movement.scatter(state, setup, table, amount)
    elif verb == do.MEET_OBJECTIVE:  # §9
        state.objective_met = True
        mission.check_victory(state, setup)
    elif not _possible(state, setup, step):
        return
    elif verb == do.REVEAL:
        mission.reveal(state, setup, table)
    elif verb == do.CAPTURE:
        sites.capture(state, table)
        mission.check_victory(state, setup)
    elif verb == do.BUILD:
        sites.build_taz(state, table)
