"""The order of play ("Battle", "Evaluation").

Each stage comes twice in the order: for the attacker and for the defender. The agenda is the set of
those steps that are still to happen, and its first member is next.
"""

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE

from .sets import without_lowest
from .state import State
from .team import in_turn

# Those with a question mark are decisions.
STAGES = (
    "ban?", "pick_character?", "pick_commander?", "pick_ability?", "draft",
    "draw", "surveillance?", "scout?", "camouflage?", "bullet_storm?", "guerilla_tactics",
    "defenders_turn", "aim?", "sacrifice?", "damage", "award",
    "recipient?", "split?", "recover", "adrenalin?", "collect", "grenade?", "press?",
    "purchase?", "sledgehammer?", "end_battle",
    "regroup", "swap?", "start_combat", "start_battle", "result?",
)  # fmt: skip
(
    BAN, PICK_CHARACTER, PICK_COMMANDER, PICK_ABILITY, DRAFT,
    DRAW, SURVEILLANCE, SCOUT, CAMOUFLAGE, BULLET_STORM, GUERILLA_TACTICS,
    DEFENDERS_TURN, AIM, SACRIFICE, DAMAGE, AWARD,
    RECIPIENT, SPLIT, RECOVER, ADRENALIN, COLLECT, GRENADE, PRESS,
    PURCHASE, SLEDGEHAMMER, END_BATTLE,
    REGROUP, SWAP, START_COMBAT, START_BATTLE, RESULT,
) = range(len(STAGES))  # fmt: skip

PHASES = tuple(stage.removesuffix("?") for stage in STAGES if stage.endswith("?"))
DECISIONS = bits.of(i for i, stage in enumerate(STAGES) if stage.endswith("?"))


@rule
def _step(state: State, stage: int, side: int) -> int:
    """At each stage, the attacker's turn is 0 and the defender's 1 ("Character abilities")."""
    return 2 * stage + (0 if side == state.attacker else 1)


@rule
def schedule(state: State, stage: int) -> None:
    """A stage that happens once, for everybody or for the attacker."""
    state.agenda |= bits.only(2 * stage)


@rule
def schedule_both(state: State, stage: int) -> None:
    state.agenda |= bits.only(2 * stage) | bits.only(2 * stage + 1)


@rule
def schedule_for(state: State, stage: int, side: int) -> None:
    state.agenda |= bits.only(_step(state, stage, side))


@rule
def schedule_if(state: State, stage: int, side: int, wanted: bool) -> None:
    state.agenda |= bits.only_if(wanted, _step(state, stage, side))


@rule
def open_next(state: State) -> None:
    step = bits.lowest(state.agenda)
    state.stage, state.side = step // 2, in_turn(state.attacker, step % 2)


@rule
def close(state: State) -> None:
    """The open stage is done. One that is not closed asks again."""
    state.agenda = without_lowest(state.agenda)
    state.used, state.kind = 0, NONE


@rule
def phase(state: State) -> int:
    """The open decision's place in PHASES."""
    return bits.count(DECISIONS & bits.first(state.stage))
