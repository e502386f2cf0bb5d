"""Three turns against the target (§8, §9, §12, §13)."""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.dice import draw, roll
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import finish
from ot_envs.core.table import Table

from ..data.options import HVT_SIDE, OPERATORS_SIDE
from ..data.pack import BAD, GOOD, ORDINARY
from ..data.setup import COMBAT_SPECIALISTS, Setup, Target
from . import events
from .duel import ask_hvt
from .state import ACTIVE, ATTACK, KIA, MAX_TEAM, TURNS, VICTIM, WOUNDED, Operator, State
from .team import ask_operators, hurt, living, lose_if_wiped_out, tier_for

RECOVER_ON = 5


@rule
def attack_for(face: int) -> int:
    """Which of its three attacks the target uses for the whole fight."""
    return (face - 1) // 2


@rule
def begin(state: State, setup: Setup, table: Table) -> None:
    face = roll(table)
    state.attack = attack_for(face)
    need = setup.targets[state.target].attacks[state.attack]
    report(table, events.CONFRONTED, face, state.attack, need)
    _begin_turn(state, setup, table)


@rule
def may_act(operator: Operator) -> bool:
    return (operator.status != KIA) & (not operator.acted)


@rule
def may_recover(operator: Operator) -> bool:
    return (operator.status == WOUNDED) & (not operator.acted)


@rule
def living_archetypes(state: State) -> int:
    archetypes = 0
    for operator in state.team:
        archetypes |= (1 if operator.status != KIA else 0) << operator.archetype
    return archetypes


@rule
def attack_tier(archetype: int, target: Target, alive: int) -> int:
    """§8's attack priority, before wounds. `alive` is the team's `living_archetypes`."""
    tier = where(target.vulnerable_to & alive != 0, BAD, ORDINARY)
    tier = where(bits.has(COMBAT_SPECIALISTS, archetype), GOOD, tier)
    return where(bits.has(target.vulnerable_to, archetype), target.threshold, tier)


@rule
def face_to_hit(operator: Operator, target: Target, alive: int) -> int:
    return tier_for(operator, attack_tier(operator.archetype, target, alive))


@inlined
def strike(state: State, setup: Setup, table: Table, slot: int) -> None:
    need = face_to_hit(state.team[slot], setup.targets[state.target], living_archetypes(state))
    face = roll(table)
    state.hp -= 1 if face >= need else 0
    report(table, events.STRUCK, slot, need, face, state.hp)
    if state.hp == 0:
        report(table, events.TARGET_DOWN)
        finish(state, OPERATORS_SIDE)
    else:
        _end_action(state, setup, table, slot)


@rule
def recovery_result(face: int) -> int:
    return ACTIVE if face >= RECOVER_ON else WOUNDED


@rule
def recover(state: State, setup: Setup, table: Table, slot: int) -> None:
    face = roll(table)
    state.team[slot].status = recovery_result(face)
    report(table, events.RESTED, slot, face, state.team[slot].status)
    _end_action(state, setup, table, slot)


@rule
def counterattack_result(status: int, need: int, face: int) -> int:
    return hurt(status) if face >= need else status


@rule
def counterattack(state: State, setup: Setup, table: Table, slot: int) -> None:
    """The HVT player's choice of victim."""
    if _fire(state, setup, table, slot):
        _fire_back(state, setup, table)


@rule
def _begin_turn(state: State, setup: Setup, table: Table) -> None:
    for operator in state.team:
        operator.acted = False
    state.counterattacks = setup.counterattacks
    report(table, events.TURN_BEGAN, state.turn + 1)
    ask_operators(state, setup, ATTACK)


@rule
def _end_action(state: State, setup: Setup, table: Table, slot: int) -> None:
    state.team[slot].acted = True
    waiting = False
    for other in range(MAX_TEAM):
        waiting |= may_act(state.team[other])
    if waiting:
        return
    if state.turn + 1 < TURNS:
        _fire_back(state, setup, table)
    else:  # a last counterattack could change nothing, so it is not rolled
        report(table, events.TIME_UP)
        finish(state, HVT_SIDE)


@rule
def _fire_back(state: State, setup: Setup, table: Table) -> None:
    while state.counterattacks:
        if setup.hvt_picks_target:
            ask_hvt(state, VICTIM)
            return
        if not _fire(state, setup, table, draw(table, events.TEAM, living(state))):
            return
    state.turn += 1
    _begin_turn(state, setup, table)


@rule
def _fire(state: State, setup: Setup, table: Table, slot: int) -> bool:
    """One counterattack. Returns whether the game goes on."""
    victim, face = state.team[slot], roll(table)
    need = setup.targets[state.target].attacks[state.attack]
    victim.status = counterattack_result(victim.status, need, face)
    state.counterattacks -= 1
    report(table, events.FIRED, slot, face, victim.status)
    return not lose_if_wiped_out(state, table)
