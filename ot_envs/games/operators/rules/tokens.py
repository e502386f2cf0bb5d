"""What tokens are worth, and how they move between a team's bag and its row on the table."""

import numpy as np

from ot_envs.core import bags
from ot_envs.core.dice import draw_from_bag
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import assign, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import BOARD_GEAR, BULLET, GRENADE, KNIFE, KNIFE_SPECIALIST, TARGET_SCOPE, VETERAN
from ..data.setup import Setup
from . import events
from .state import (
    ARMOR,
    BLAST,
    FIRST_GEAR,
    FLASH,
    LIFE,
    MONEY,
    NOTHING,
    PLAIN,
    SHOT,
    STAB,
    State,
    Team,
)
from .team import can, fighter

HAND = 3

# By kind. A flash-bang's value is damage, which only a card gives it.
EFFECT, _VALUE = np.array(
    [
        (STAB, 1), (SHOT, 2), (SHOT, 3), (BLAST, 1), (FLASH, 0),
        (ARMOR, 1), (ARMOR, 2), (ARMOR, 3), (LIFE, 1), (LIFE, 2),
        (MONEY, 1), (MONEY, 2), (MONEY, 3), (MONEY, 4), (NOTHING, 0),
    ]
).T.copy()  # fmt: skip


@rule
def kind_at(setup: Setup, team: Team, index: int) -> int:
    return wide(setup.kinds[team.row[index].token])


@rule
def colour(token: int) -> int:
    """The character whose board the token came from, or NONE."""
    return (token - FIRST_GEAR) // BOARD_GEAR if token >= FIRST_GEAR else NONE


@rule
def kind_value(state: State, setup: Setup, team: Team, kind: int) -> int:
    """What a token of that kind is worth to the team's fighter, under the card in force."""
    operator = fighter(team)
    improved = (
        wide(can(operator, KNIFE_SPECIALIST)) << KNIFE
        | wide(can(operator, TARGET_SCOPE)) << BULLET
        | wide(team.focused) << GRENADE
    )
    value = wide(_VALUE[kind]) + (improved >> kind & 1)
    if state.card != NONE and setup.cards[state.card].kind == kind:
        value += setup.cards[state.card].bonus
    return value


@rule
def value_at(state: State, setup: Setup, team: Team, index: int) -> int:
    """The same for a drawn token, whose colour may count."""
    operator, value = fighter(team), kind_value(state, setup, team, kind_at(setup, team, index))
    if (
        can(operator, VETERAN)
        and value
        and colour(wide(team.row[index].token)) == operator.character
    ):
        value += 1
    return value


@rule
def count_kind(setup: Setup, team: Team, kind: int, end: int) -> int:
    """Tokens of that kind in the current draw, up to `end` of the row."""
    count = 0
    for index in range(team.earlier, end):
        count += wide((kind_at(setup, team, index) == kind) & (team.row[index].use == PLAIN))
    return count


@rule
def next_hand(team: Team) -> int:
    """How many tokens the team's next draw has."""
    return min(1 if team.dazzled else HAND, team.in_bag)


@rule
def add_to_bag(setup: Setup, team: Team, token: int, count: int) -> None:
    bags.put(team.bag, token, count)
    team.kinds[setup.kinds[token]] += count
    team.in_bag += count


@rule
def acquire(setup: Setup, team: Team, token: int, count: int) -> None:
    add_to_bag(setup, team, token, count)
    team.owned[setup.kinds[token]] += count


@rule
def trash(setup: Setup, team: Team, index: int) -> None:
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


@rule
def return_to_bag(setup: Setup, team: Team, start: int) -> None:
    """Put back the row from `start` on."""
    for index in range(start, team.drawn):
        add_to_bag(setup, team, wide(team.row[index].token), 1)
    team.drawn = team.earlier = start
