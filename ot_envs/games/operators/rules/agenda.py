"""The order of play. What is still to happen is a set of stages, and the first one is next.

Each stage has two places in the set: the attacker's, then the defender's.
"""

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE

from .state import State

# Those with a question mark are decisions.
STAGES = (
    "ban?", "pick_character?", "pick_commander?", "pick_ability?", "draft",
    "draw", "surveillance?", "scout?", "camouflage?", "bullet_storm?", "guerilla_tactics",
    "aim?", "sacrifice?", "damage", "award",
    "recipient?", "split?", "recover", "adrenalin?", "collect", "grenade?", "press?",
    "purchase?", "sledgehammer?", "end_battle",
    "regroup", "swap?", "start_combat", "start_battle", "result?",
)  # fmt: skip
(
    BAN, PICK_CHARACTER, PICK_COMMANDER, PICK_ABILITY, DRAFT,
    DRAW, SURVEILLANCE, SCOUT, CAMOUFLAGE, BULLET_STORM, GUERILLA_TACTICS,
    AIM, SACRIFICE, DAMAGE, AWARD,
    RECIPIENT, SPLIT, RECOVER, ADRENALIN, COLLECT, GRENADE, PRESS,
    PURCHASE, SLEDGEHAMMER, END_BATTLE,
    REGROUP, SWAP, START_COMBAT, START_BATTLE, RESULT,
) = range(len(STAGES))  # fmt: skip

PHASES = tuple(stage.removesuffix("?") for stage in STAGES if stage.endswith("?"))
DECISIONS = sum(1 << i for i, stage in enumerate(STAGES) if stage.endswith("?"))


@rule
def schedule(state: State, stage: int) -> None:
    """A stage of the whole table, or of the attacker."""
    state.agenda |= 1 << 2 * stage


@rule
def schedule_if(state: State, stage: int, side: int, wanted: bool) -> None:
    state.agenda |= (1 if wanted else 0) << 2 * stage + (side ^ state.attacker)


@rule
def schedule_both(state: State, stage: int) -> None:
    state.agenda |= 3 << 2 * stage


@rule
def open_next(state: State) -> None:
    place = bits.lowest(state.agenda)
    state.stage, state.side = place >> 1, state.attacker ^ place & 1


@rule
def close(state: State) -> None:
    """The open stage is done. One that is not closed asks again."""
    state.agenda &= ~(1 << 2 * state.stage + (state.side ^ state.attacker))
    state.used, state.kind = 0, NONE


@rule
def phase(state: State) -> int:
    """The open decision's place in PHASES."""
    return bits.count(DECISIONS & bits.first(state.stage))
