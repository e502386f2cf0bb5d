"""The five challenges (§3 to §7, §11)."""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.dice import draw, roll
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.setup import Challenge, Setup
from . import confrontation, events
from .duel import ask_hvt
from .state import ACTIVE, CHALLENGES, DEPLOYMENT, KIA, MAX_TEAM, VARIABLE, WOUNDED, Operator, State
from .team import ask_operators, hurt, lose_if_wiped_out, tier_for

HEAL_ON = 3


@rule
def reveal(state: State, setup: Setup, table: Table) -> None:
    if setup.duel:
        state.challenge = state.line_up[state.cleared]
    else:
        state.challenge = draw(table, events.CHALLENGE_DECK, setup.challenge_deck & ~state.revealed)
    state.revealed |= 1 << state.challenge
    report(table, events.REVEALED, state.cleared + 1, state.challenge)
    if setup.duel:
        ask_hvt(state, VARIABLE)
    else:
        fix_variable(state, setup, table, roll(table) - 1)


@rule
def fix_variable(state: State, setup: Setup, table: Table, variable: int) -> None:
    state.variable = variable
    threshold = setup.challenges[state.challenge].variables[variable].threshold
    report(table, events.VARIED, variable + 1, threshold)
    ask_operators(state, setup, DEPLOYMENT)


@rule
def treatments(state: State) -> int:
    """The set of heals that may be tried, each as `medic * MAX_TEAM + patient`."""
    medics = patients = 0
    for slot in range(MAX_TEAM):
        operator = state.team[slot]
        medics |= wide((operator.heals > 0) & (operator.status != KIA)) << slot * MAX_TEAM
        patients |= wide(operator.status == WOUNDED) << slot
    return medics * patients


@rule
def heal_result(face: int) -> int:
    return ACTIVE if face >= HEAL_ON else WOUNDED


@rule
def heal(state: State, table: Table, medic: int, patient: int) -> None:
    face = roll(table)
    state.team[medic].heals -= 1
    state.team[patient].status = heal_result(face)
    report(table, events.TREATED, medic, patient, face, state.team[patient].status)


@rule
def deployable(state: State, setup: Setup) -> int:
    """The set of places whose operator may face this challenge."""
    active = wounded = fresh = 0
    for slot in range(MAX_TEAM):
        operator = state.team[slot]
        active |= wide(operator.status == ACTIVE) << slot
        wounded |= wide(operator.status == WOUNDED) << slot
        fresh |= wide(not operator.deployed) << slot
    able = where(setup.wounded_deploy_freely | (not active), active | wounded, active)
    pressed = bits.count(fresh & active) >= CHALLENGES - state.cleared  # §6: everyone deploys once
    return where(pressed, fresh & active, able)


@rule
def face_needed(operator: Operator, challenge: Challenge, variable: int) -> int:
    """The lowest natural roll that clears the challenge. A 6 always does."""
    tier = tier_for(operator, challenge.tiers[operator.archetype])
    pressure = wide(challenge.initiative & (not operator.init))
    return min(max(tier, challenge.variables[variable].threshold) + pressure, 6)


@rule
def deployment_result(operator: Operator, challenge: Challenge, variable: int, face: int) -> int:
    """The operator's status after rolling `face`."""
    printed, need = challenge.variables[variable], face_needed(operator, challenge, variable)
    status = where(face >= need, operator.status, hurt(operator.status))
    status = where((face == 6) & printed.recovers, ACTIVE, status)
    return where((face == 1) & printed.kills, KIA, status)


@inlined
def deploy(state: State, setup: Setup, table: Table, slot: int) -> None:
    operator, challenge = state.team[slot], setup.challenges[state.challenge]
    need, face = face_needed(operator, challenge, state.variable), roll(table)
    operator.status = deployment_result(operator, challenge, state.variable, face)
    operator.deployed = True
    report(table, events.DEPLOYED, slot, need, face, operator.status)
    state.cleared += 1
    state.challenge = state.variable = NONE
    if lose_if_wiped_out(state, table):
        return
    if state.cleared < CHALLENGES:
        reveal(state, setup, table)
    else:
        confrontation.begin(state, setup, table)
