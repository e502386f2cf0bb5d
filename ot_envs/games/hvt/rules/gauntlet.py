"""The five challenges (§3 to §7, §11)."""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.dice import draw, roll
from ot_envs.core.events import report
from ot_envs.core.jit import inlined
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.setup import Challenge, Setup
from . import confrontation, events
from .duel import ask_hvt
from .sets import every_pair, living, not_yet_deployed, with_card, with_heals_left, with_status
from .state import ACTIVE, CHALLENGES, DEPLOYMENT, KIA, VARIABLE, WOUNDED, Operator, State
from .team import ask_operators, hurt, lose_if_wiped_out, tier_for

HEAL_ON = 3
PRESSURE = 1
OUTCOMES = ("a failure", "a success", "a critical failure", "a critical success")
FAILURE, SUCCESS, CRITICAL_FAILURE, CRITICAL_SUCCESS = range(len(OUTCOMES))


@inlined
def reveal(state: State, setup: Setup, table: Table) -> None:
    """§6: turn the next card and roll for its variable. §11: the HVT player picks it instead."""
    if setup.duel:
        state.challenge = state.line_up[state.cleared]
    else:
        state.challenge = draw(table, events.CHALLENGE_DECK, setup.challenge_deck & ~state.revealed)
    state.revealed = with_card(state.revealed, state.challenge)
    report(table, events.REVEALED, state.cleared + 1, state.challenge)
    if setup.duel:
        ask_hvt(state, VARIABLE)
    else:
        fix_variable(state, setup, table, roll(table) - 1)


@inlined
def fix_variable(state: State, setup: Setup, table: Table, variable: int) -> None:
    """Ruling 1: the variable is known before anybody heals or deploys."""
    state.variable = variable
    threshold = setup.challenges[state.challenge].variables[variable].threshold
    report(table, events.VARIED, variable + 1, threshold)
    ask_operators(state, setup, DEPLOYMENT)


@inlined
def treatments(state: State) -> int:
    """§7, ruling 7: any living Medic with an attempt left may treat anybody who is Wounded."""
    medics = living(state) & with_heals_left(state)
    return every_pair(medics, with_status(state, WOUNDED))


@inlined
def heal_result(face: int) -> int:
    """§7: the patient's status."""
    return ACTIVE if face >= HEAL_ON else WOUNDED


@inlined
def heal(state: State, table: Table, medic: int, patient: int) -> None:
    """Ruling 7: the attempt is spent whether it works or not."""
    face = roll(table)
    state.team[medic].heals -= 1
    state.team[patient].status = heal_result(face)
    change = events.change(WOUNDED, state.team[patient].status)
    report(table, events.TREATED, medic, patient, HEAL_ON, face, change)


@inlined
def deployable(state: State, setup: Setup) -> int:
    """§6: the set of places whose operator may face this challenge."""
    active = with_status(state, ACTIVE)
    waiting = active & not_yet_deployed(state)
    if bits.count(waiting) >= CHALLENGES - state.cleared:  # ruling 6: everyone deploys once
        return waiting
    if setup.wounded_deploy_freely or not active:  # ruling 5
        return living(state)
    return active


@inlined
def face_needed(operator: Operator, challenge: Challenge, variable: int) -> int:
    """§3, §5, rulings 2 to 4: the lowest natural roll that clears. A 6 always does."""
    tier = tier_for(operator, challenge.tiers[operator.archetype])
    need = max(tier, challenge.variables[variable].threshold)
    return min(need + _pressure(operator, challenge), 6)


@inlined
def _pressure(operator: Operator, challenge: Challenge) -> int:
    """§5, ruling 3: a challenge with initiative takes 1 off the roll of anybody without Init."""
    return where(challenge.initiative & (not operator.init), PRESSURE, 0)


@inlined
def outcome_of(operator: Operator, challenge: Challenge, variable: int, face: int) -> int:
    """§4, ruling 4: criticals go by the natural roll."""
    if face == 1 and challenge.variables[variable].kills:
        return CRITICAL_FAILURE
    if face == 6 and challenge.variables[variable].recovers:
        return CRITICAL_SUCCESS
    return SUCCESS if face >= face_needed(operator, challenge, variable) else FAILURE


@inlined
def status_after(status: int, outcome: int) -> int:
    """§4. Ruling 3: a failure is one state change, under Pressure too."""
    if outcome == CRITICAL_FAILURE:
        return KIA
    if outcome == CRITICAL_SUCCESS:
        return ACTIVE
    return hurt(status) if outcome == FAILURE else status


@inlined
def deploy(state: State, setup: Setup, table: Table, place: int) -> None:
    """§4, §6: whatever the roll, the challenge is cleared."""
    operator, challenge = state.team[place], setup.challenges[state.challenge]
    need, face = face_needed(operator, challenge, state.variable), roll(table)
    outcome = outcome_of(operator, challenge, state.variable, face)
    status = status_after(operator.status, outcome)
    change = events.change(operator.status, status)
    report(table, events.DEPLOYED, place, need, face, outcome, change)
    operator.status, operator.deployed = status, True
    state.cleared += 1
    state.challenge = state.variable = NONE
    if lose_if_wiped_out(state, table):
        return
    if state.cleared < CHALLENGES:
        reveal(state, setup, table)
    else:
        confrontation.begin(state, setup, table)
