"""The confrontation, solved backwards from its last turn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.core import bits
from ot_envs.core.records import scratch
from ot_envs.games.hvt.rules import confrontation
from ot_envs.games.hvt.rules.state import KIA, STATUSES, TURNS, State

from .matchups import FACES, Chances, status_chances

_STATUSES = range(len(STATUSES))


class Fight(NamedTuple):
    value: Chances  # at the start, by each operator's status
    # By turn, the set of operators who have acted, HP and each status. An operator's place means
    # "attack", and the team's size more means "recover".
    choice: NDArray[np.int8]
    victim: NDArray[np.int8]  # the HVT player's, by turn, counterattacks left, HP and each status


class FightValues(NamedTuple):
    """As `Fight`, with a last axis for the choices. An illegal one has -inf, or inf for the HVT."""

    value: Chances
    choices: Chances
    victims: Chances

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)


def solve_fight(
    hit_chances: Chances, need: int, hp: int, counterattacks: int, aimed: bool
) -> Fight:
    """Against an attack that hits on `need`. Many matchups come to the same fight."""
    return _solve(hit_chances.tobytes(), hit_chances.shape, need, hp, counterattacks, aimed)


@lru_cache(maxsize=2048)
def _solve(
    raw: bytes, shape: tuple[int, ...], need: int, hp: int, counterattacks: int, aimed: bool
) -> Fight:
    hits = np.frombuffer(raw).reshape(shape)
    value, choices, victims = fight_values(hits, need, hp, counterattacks, aimed)
    return Fight(value, choices.argmax(-1).astype(np.int8), victims.argmin(-1).astype(np.int8))


def fight_values(
    hits: Chances, need: int, hp: int, counterattacks: int, aimed: bool
) -> FightValues:
    shape, size = hits.shape, hits.shape[-1]
    statuses = np.indices(shape[:-1])
    may_act, may_recover = _permissions()
    recovery = np.tile(
        status_chances(map(confrontation.recovery_result, FACES)), (len(STATUSES), 1)
    )

    value = np.zeros((1 << size, hp + 1, *shape[:-1]))
    choices = np.full((2 * size, TURNS, *value.shape), -np.inf)
    victims = np.full((size, TURNS, counterattacks + 1, *value.shape[1:]), np.inf)
    alive = statuses[:, None] != KIA
    afterwards = np.zeros_like(value[0])  # once everyone has acted; after the last turn, a loss
    for turn in reversed(range(TURNS)):
        for acted in reversed(range(1 << size)):
            options = choices[:, turn, acted]
            for place in (place for place in range(size) if not acted >> place & 1):
                then, hit = value[acted | 1 << place], hits[..., place]
                attack = hit * np.roll(then, 1, axis=0) + (1 - hit) * then
                options[place] = np.where(may_act[statuses[place]], attack, -np.inf)
                recover = _expected(then, place, recovery)
                options[size + place] = np.where(may_recover[statuses[place]], recover, -np.inf)
            best = options.max(axis=0)
            value[acted] = np.where(best < 0, afterwards, best)
            value[acted, 0] = 1  # no HP left
        afterwards = value[0].copy()
        for left in range(1, counterattacks + 1):  # these end the turn before
            struck = _counterattacked(afterwards, size, need)
            victims[:, turn - 1, left] = np.where(alive, struck, np.inf)
            if aimed:
                afterwards = struck.min(axis=0, where=alive, initial=1) * alive.any(axis=0)
            else:
                afterwards = struck.sum(axis=0, where=alive) / np.maximum(alive.sum(axis=0), 1)
    return FightValues(
        value[0, hp].copy(), np.moveaxis(choices, 0, -1), np.moveaxis(victims, 0, -1)
    )


def _permissions() -> NDArray[np.bool_]:
    """By status: whether an operator who has not acted may attack, and may recover."""
    state, allowed = scratch(State), []
    for state.team[0].status in _STATUSES:
        places = confrontation.may_attack(state), confrontation.may_recover(state)
        allowed.append([bits.has(some, 0) for some in places])
    return np.array(allowed).T


def _counterattacked(value: Chances, size: int, need: int) -> Chances:
    """The value before a counterattack, for each place that it could be aimed at."""
    change = np.eye(len(STATUSES))
    for status in range(KIA):
        results = (confrontation.counterattack_result(status, need, face) for face in FACES)
        change[status] = status_chances(results)
    return np.stack([_expected(value, place, change) for place in range(size)])


def _expected(value: Chances, place: int, change: Chances) -> Chances:
    """The value before one operator's status changes by `change[before, after]`."""
    return np.asarray((value.swapaxes(place + 1, -1) @ change.T).swapaxes(place + 1, -1))
