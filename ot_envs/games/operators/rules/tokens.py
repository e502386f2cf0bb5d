"""What tokens are worth, and how they move between a team's bag and its row of drawn tokens."""

from ot_envs.core import bags, bits
from ot_envs.core.dice import draw_from_bag
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import assign, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import BULLET, GRENADE, KNIFE, KNIFE_SPECIALIST, TARGET_SCOPE, VETERAN
from ..data.setup import Setup
from ..data.tokens import EFFECT, FIRST_GEAR, FLASH, PIERCING, VALUE
from . import events
from .boards import owner_of
from .state import PLAIN, State, Team
from .team import can, fighter

HAND = 3  # "Battle" 2


@rule
def kind_at(setup: Setup, team: Team, index: int) -> int:
    return wide(setup.kinds[team.row[index].token])


@rule
def colour(token: int) -> int:
    """The character whose board the token came from, or NONE (ruling 3)."""
    return owner_of(token - FIRST_GEAR) if token >= FIRST_GEAR else NONE


@rule
def is_weapon(kind: int) -> bool:
    return wide(EFFECT[kind]) <= FLASH


@rule
def effect_of(team: Team, kind: int) -> int:
    """Grenade specialist: a focused grenade hits the fighter alone, and passes armor."""
    return PIERCING if team.focused and kind == GRENADE else wide(EFFECT[kind])


@rule
def kind_value(state: State, setup: Setup, team: Team, kind: int) -> int:
    """A token's value for the team's fighter. The bonuses add up (ruling 18).

    Knife specialist, Target scope, Grenade specialist and the card in force ("Cards") give one.
    """
    raised = (
        bits.only_if(can(fighter(team), KNIFE_SPECIALIST), KNIFE)
        | bits.only_if(can(fighter(team), TARGET_SCOPE), BULLET)
        | bits.only_if(team.focused, GRENADE)
    )
    value = wide(VALUE[kind]) + (1 if bits.has(raised, kind) else 0)
    if state.card != NONE and setup.cards[state.card].kind == kind:
        value += setup.cards[state.card].bonus
    return value


@inlined
def value_at(state: State, setup: Setup, team: Team, index: int) -> int:
    """A drawn token's value. Veteran adds 1 to any of its own colour that has one (ruling 18)."""
    operator, value = fighter(team), kind_value(state, setup, team, kind_at(setup, team, index))
    if (
        can(operator, VETERAN)
        and value
        and colour(wide(team.row[index].token)) == operator.character
    ):
        value += 1
    return value


@rule
def is_unused(setup: Setup, team: Team, index: int, kind: int) -> bool:
    """Whether a drawn token is of that kind, and no choice has used it. It takes no branch."""
    return (kind_at(setup, team, index) == kind) & (team.row[index].use == PLAIN)


@inlined
def count_kind(setup: Setup, team: Team, kind: int, end: int) -> int:
    """Unused tokens of that kind in the current draw, up to `end` of the row."""
    count = 0
    for index in range(team.earlier, end):
        count += 1 if is_unused(setup, team, index, kind) else 0
    return count


@rule
def next_hand(team: Team) -> int:
    """Three tokens, or one after a flash-bang, or as many as are left ("Battle")."""
    return min(1 if team.flash_banged else HAND, team.in_bag)


@rule
def add_to_bag(setup: Setup, team: Team, token: int, count: int) -> None:
    bags.put(team.bag, token, count)
    team.kinds[setup.kinds[token]] += count
    team.in_bag += count


@rule
def acquire(setup: Setup, team: Team, token: int, count: int) -> None:
    """The team gains that many of a token or, with a negative count, gives them up."""
    add_to_bag(setup, team, token, count)
    team.owned[setup.kinds[token]] += count


@rule
def trash(setup: Setup, team: Team, index: int) -> None:
    """A drawn token leaves the game ("Special tokens")."""
    team.owned[kind_at(setup, team, index)] -= 1
    team.trashed += 1
    take_from_row(team, index)


@inlined
def draw_tokens(setup: Setup, table: Table, team: Team, count: int) -> None:
    for _ in range(count):
        token = draw_from_bag(table, events.BAG, team.bag, team.in_bag)
        add_to_bag(setup, team, token, -1)
        team.row[team.drawn].token = token
        team.row[team.drawn].use = PLAIN
        team.drawn += 1
        report(table, events.DREW, fighter(team).character, token)


@rule
def take_from_row(team: Team, index: int) -> int:
    token = wide(team.row[index].token)
    team.drawn -= 1
    for i in range(index, team.drawn):
        assign(team.row[i], team.row[i + 1])
    if index < team.earlier:
        team.earlier -= 1
    return token


@inlined
def return_to_bag(setup: Setup, team: Team) -> None:
    """The whole row goes back ("Battle" 6)."""
    for index in range(team.drawn):
        add_to_bag(setup, team, wide(team.row[index].token), 1)
    team.drawn = team.earlier = 0
