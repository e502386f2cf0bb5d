"""Every condition that a team can be in at each challenge, and where each action leads."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.core import bits
from ot_envs.core.records import scratch
from ot_envs.games.hvt.data.setup import Setup
from ot_envs.games.hvt.rules import gauntlet
from ot_envs.games.hvt.rules.state import (
    ACTIVE,
    CHALLENGES,
    HEALS,
    KIA,
    MAX_TEAM,
    STATUSES,
    WOUNDED,
    State,
)

from .memory import cache_once

ILLEGAL = -1
Indices = NDArray[np.int64]


class Member(NamedTuple):
    status: int
    deployed: bool
    heals: int


Team = tuple[Member, ...]


class Stage(NamedTuple):
    """The positions at one challenge. A heal leads to an earlier position of the same stage."""

    codes: Indices  # ascending
    statuses: Indices  # by position and place
    deploys: Indices  # by position, place and new status: a position of the next stage
    heals: Indices  # by position, Medic, patient and the patient's new status
    may_heal: NDArray[np.bool_]  # by position


def encode(statuses: NDArray[Any], deployed: NDArray[Any], heals: NDArray[Any]) -> Indices:
    """One number for each row. Heals weigh most, so spending one always lowers it."""
    size = statuses.shape[-1]
    places = np.arange(size)
    conditions = (statuses * 2 + deployed) @ (2 * len(STATUSES)) ** places
    attempts = np.where(statuses == KIA, 0, heals) @ (HEALS + 1) ** places
    return np.asarray(attempts * (2 * len(STATUSES)) ** size + conditions)


@cache_once
def stages_for(heals: tuple[int, ...], wounded_deploy_freely: bool) -> list[Stage]:
    """The stages of a team that starts with these heals. The last is the confrontation's start."""
    setup = scratch(Setup)
    setup.wounded_deploy_freely = wounded_deploy_freely
    teams = {tuple(Member(ACTIVE, False, left) for left in heals)}
    found, known = [], dict[Team, Team]()  # one copy of each team: with four Medics, moves are many
    for cleared in range(CHALLENGES + 1):
        moves: dict[Team, list[_Move]] = {}
        while teams:
            team = teams.pop()
            moves[team] = [
                _Move(is_heal, where, known.setdefault(after, after))
                for is_heal, where, after in _moves(team, cleared, setup)
            ]
            teams |= {move.team for move in moves[team] if move.is_heal} - moves.keys()
        found.append(moves)
        teams = {move.team for options in moves.values() for move in options if not move.is_heal}
    return [
        _stage(moves, following) for moves, following in zip(found, [*found[1:], {}], strict=True)
    ]


class _Move(NamedTuple):
    is_heal: bool
    where: tuple[int, ...]
    team: Team


def _moves(team: Team, cleared: int, setup: Setup) -> Iterator[_Move]:
    if cleared == CHALLENGES:
        return
    state = scratch(State)
    state.cleared = cleared
    for place, operator in enumerate(state.team):
        member = team[place] if place < len(team) else Member(KIA, False, 0)
        operator.status, operator.deployed, operator.heals = member
    deployable = int(gauntlet.deployable(state, setup))
    for place, member in enumerate(team):
        for status in range(len(STATUSES)) if bits.has(deployable, place) else ():
            after = Member(status, True, 0 if status == KIA else member.heals)
            yield _Move(False, (place, status), _with(team, place, after))
    for treatment in bits.members(gauntlet.treatments(state)):
        medic, patient = divmod(treatment, MAX_TEAM)
        spent = _with(team, medic, team[medic]._replace(heals=team[medic].heals - 1))
        for status in (ACTIVE, WOUNDED):
            treated = _with(spent, patient, spent[patient]._replace(status=status))
            yield _Move(True, (medic, patient, status), treated)


def _with(team: Team, place: int, member: Member) -> Team:
    return (*team[:place], member, *team[place + 1 :])


def _in_order(teams: Sequence[Team]) -> tuple[Indices, dict[Team, int]]:
    if not teams:
        return np.empty(0, np.int64), {}
    codes = encode(*np.moveaxis(np.array(teams), -1, 0))
    return np.sort(codes), {teams[i]: position for position, i in enumerate(codes.argsort())}


def _stage(moves: dict[Team, list[_Move]], following: dict[Team, list[_Move]]) -> Stage:
    (codes, here), (_, there) = _in_order(list(moves)), _in_order(list(following))
    statuses = np.array([[member.status for member in team] for team in here])
    count, size = statuses.shape
    deploys = np.full((count, size, len(STATUSES)), ILLEGAL)
    heals = np.full((count, size, size, len(STATUSES)), ILLEGAL)
    for team, position in here.items():
        for is_heal, where, after in moves[team]:
            leads_to, positions = (heals, here) if is_heal else (deploys, there)
            leads_to[position][where] = positions[after]
    heals[..., KIA] = heals[..., WOUNDED]  # it has no chance, but the kernel reads it
    return Stage(codes, statuses, deploys, heals, (heals != ILLEGAL).any(axis=(1, 2, 3)))
