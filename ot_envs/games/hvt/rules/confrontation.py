"""Three turns against the target (§8, §9, §12, §13)."""

from ot_envs.core import bits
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
from .sets import living, living_archetypes, not_yet_acted, overlap, with_status
from .state import ACTIVE, ATTACK, TURNS, VICTIM, WOUNDED, Operator, State
from .team import ask_operators, hurt, lose_if_wiped_out, tier_for

RECOVER_ON = 5


@inlined
def attack_for(face: int) -> int:
    """Ruling 8: 1 or 2 gives the target's first attack, 3 or 4 its second, 5 or 6 its third."""
    return (face - 1) // 2


@inlined
def begin(state: State, setup: Setup, table: Table) -> None:
    """Ruling 8: one open roll picks the target's attack for the whole confrontation."""
    face = roll(table)
    state.attack = attack_for(face)
    need = setup.targets[state.target].attacks[state.attack]
    report(table, events.CONFRONTED, face, state.attack, need)
    _begin_turn(state, setup, table)


@inlined
def may_attack(state: State) -> int:
    """§8, ruling 9: the set of places that may attack. The living act once a turn, in any order."""
    return living(state) & not_yet_acted(state)


@inlined
def may_recover(state: State) -> int:
    """§8: the set of places that may try to recover instead."""
    return with_status(state, WOUNDED) & not_yet_acted(state)


@inlined
def attack_tier(archetype: int, target: Target, alive: int) -> int:
    """§8's attack priority (ruling 10), before wounds. `alive` is the `living_archetypes`."""
    if bits.has(target.vulnerable_to, archetype):
        return target.threshold
    if bits.has(COMBAT_SPECIALISTS, archetype):
        return GOOD
    if not overlap(target.vulnerable_to, alive):  # the fallback
        return ORDINARY
    return BAD


@inlined
def face_to_hit(operator: Operator, target: Target, alive: int) -> int:
    """Ruling 10: a wound costs a tier here too."""
    return tier_for(operator, attack_tier(operator.archetype, target, alive))


@inlined
def strike(state: State, setup: Setup, table: Table, place: int) -> None:
    """§8: a hit costs the target 1 HP. §9: at 0 the operators win."""
    need = face_to_hit(state.team[place], setup.targets[state.target], living_archetypes(state))
    face = roll(table)
    state.hp -= 1 if face >= need else 0
    report(table, events.STRUCK, place, need, face, events.shot(face >= need), state.hp)
    if state.hp == 0:
        report(table, events.TARGET_DOWN)
        finish(state, OPERATORS_SIDE)
    else:
        _end_action(state, setup, table, place)


@inlined
def recovery_result(face: int) -> int:
    """§8, ruling 9: the same roll for everybody."""
    return ACTIVE if face >= RECOVER_ON else WOUNDED


@inlined
def recover(state: State, setup: Setup, table: Table, place: int) -> None:
    """§8: it takes the operator's action."""
    face = roll(table)
    state.team[place].status = recovery_result(face)
    change = events.change(WOUNDED, state.team[place].status)
    report(table, events.RECOVERING, place, RECOVER_ON, face, change)
    _end_action(state, setup, table, place)


@inlined
def counterattack_result(status: int, need: int, face: int) -> int:
    """§8: a hit is one state change."""
    return hurt(status) if face >= need else status


@rule
def counterattack(state: State, setup: Setup, table: Table, place: int) -> None:
    """§13: the HVT player's choice of victim."""
    if _fire(state, setup, table, place):
        _fire_back(state, setup, table)


@rule
def _begin_turn(state: State, setup: Setup, table: Table) -> None:
    """§8. The difficulty sets the turn's counterattacks (§2)."""
    for operator in state.team:
        operator.acted = False
    state.counterattacks = setup.counterattacks
    report(table, events.TURN_BEGAN, state.turn + 1)
    ask_operators(state, setup, ATTACK)


@inlined
def _end_action(state: State, setup: Setup, table: Table, place: int) -> None:
    """§8: once everybody has acted, the target fires back. §9: there are only three turns."""
    state.team[place].acted = True
    if may_attack(state):
        return
    if state.turn + 1 < TURNS:
        _fire_back(state, setup, table)
    else:  # ruling 11: a last counterattack could change nothing, so it is not rolled
        report(table, events.TIME_UP)
        finish(state, HVT_SIDE)


@rule
def _fire_back(state: State, setup: Setup, table: Table) -> None:
    """§8, ruling 11: each counterattack picks evenly among the living, unless it is aimed (§13)."""
    while state.counterattacks:
        if setup.hvt_picks_target:
            ask_hvt(state, VICTIM)
            return
        if not _fire(state, setup, table, draw(table, events.TEAM, living(state))):
            return
    state.turn += 1
    _begin_turn(state, setup, table)


@rule
def _fire(state: State, setup: Setup, table: Table, place: int) -> bool:
    """§8: one counterattack. Returns whether the game goes on."""
    victim, face = state.team[place], roll(table)
    need = setup.targets[state.target].attacks[state.attack]
    status = counterattack_result(victim.status, need, face)
    change = events.change(victim.status, status)
    report(table, events.FIRED, place, need, face, events.shot(face >= need), change)
    victim.status = status
    state.counterattacks -= 1
    return not lose_if_wiped_out(state, table)
