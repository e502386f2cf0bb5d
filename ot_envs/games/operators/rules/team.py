"""A team's members: who fights, how actions name them, and their tracks."""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import NONE

from ..data.pack import TRACK
from .actions import ENEMY, FRIEND
from .state import Operator, State, Team


@rule
def other(side: int) -> int:
    return 1 - side


@rule
def in_turn(first: int, turn: int) -> int:
    """The side that goes `first` in turn 0, and the other one in turn 1."""
    return first ^ turn


@rule
def fighter(team: Team) -> Operator:
    return team.members[team.place]


@rule
def can(operator: Operator, ability: int) -> bool:
    """An ability works once it is developed ("Combat Operations")."""
    return bits.has(operator.developed, ability)


@rule
def place_after(team: Team, steps: int) -> int:
    """The place of the member who comes `steps` after the fighter."""
    place = team.place + steps
    return where(place >= team.joined, place - team.joined, place)


@rule
def steps_to(team: Team, place: int) -> int:
    """The inverse of `place_after`."""
    steps = place - team.place
    return where(steps < 0, steps + team.joined, steps)


@rule
def member(team: Team, steps: int) -> Operator:
    return team.members[place_after(team, steps)]


@rule
def named_by(state: State, action: int) -> Operator:
    """Whom the deciding team means by a FRIEND or ENEMY action."""
    if action < ENEMY:
        return member(state.teams[state.side], action - FRIEND)
    return member(state.teams[other(state.side)], action - ENEMY)


@inlined
def action_naming(state: State, character: int) -> int:
    """The inverse of `named_by`, for a character in play."""
    friends, enemies = state.teams[state.side], state.teams[other(state.side)]
    for steps in range(friends.joined):
        if member(friends, steps).character == character:
            return FRIEND + steps
        if member(enemies, steps).character == character:
            return ENEMY + steps
    return NONE


@rule
def living(team: Team) -> int:
    count = 0
    for place in range(team.joined):
        count += 1 if team.members[place].life else 0
    return count


@rule
def _stands_by(team: Team, place: int, ability: int) -> bool:
    """Whether that member has the ability, lives and is not the fighter. It takes no branch."""
    operator = team.members[place]
    return can(operator, ability) & (operator.life > 0) & (place != team.place)


@rule
def bystander_who_can(team: Team, ability: int) -> int:
    """The place of the fighter's living teammate with that ability, or NONE."""
    for place in range(team.joined):
        if _stands_by(team, place, ability):
            return place
    return NONE


@rule
def gain(operator: Operator, life: int, armor: int, money: int) -> None:
    """What would take a track past 10 is lost ("Evaluation")."""
    operator.life = min(operator.life + life, TRACK)
    operator.armor = min(operator.armor + armor, TRACK)
    operator.money = min(operator.money + money, TRACK)


@rule
def support_teammates(team: Team, life: int, armor: int) -> None:
    """First aid and Teamwork reach each living teammate of the fighter."""
    for steps in range(1, team.joined):
        if member(team, steps).life:
            gain(member(team, steps), life, armor, 0)
