"""The `optimal` player."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ot_envs import Turn
from ot_envs.core.config import Config
from ot_envs.core.kernels import Ints, Records
from ot_envs.core.records import fields
from ot_envs.games.hvt import actions
from ot_envs.games.hvt.state import CHALLENGES, MAX_TEAM, Operator, State

from . import require_solvable
from .matchups import Cards
from .mission import Mission
from .positions import ILLEGAL, encode

_MISSIONS_KEPT = 4096
Columns = dict[str, Ints]


class OptimalPlayer:
    """Solves each matchup when it first meets it. Solo states hold no secret, so it reads them."""

    name = "optimal"

    def check_seat(self, config: Config, seat: int) -> None:
        require_solvable(config)

    def act(self, turn: Turn) -> Ints:
        cards, states = _cards(turn._batch.config), turn._batch.states
        chosen = np.empty(len(turn), np.int64)
        early = states["cleared"][turn._rows] < CHALLENGES
        for some, decide in ((early, _in_the_gauntlet), (~early, _in_the_confrontation)):
            if some.any():
                chosen[some] = decide(cards, *columns(cards, states, turn._rows[some]))
        return chosen


def columns(cards: Cards, states: Records, rows: Ints) -> tuple[Columns, Columns, Ints]:
    """The states' and the teams' fields. A team is put in the solver's order, and the third
    result leads back from that to the places at the table."""
    team = states["team"][:, : cards.setup.team_size]
    places = cards.order[team["card"][rows]].argsort(axis=1, kind="stable")
    return (
        {field.name: states[field.name][rows] for field in fields(State) if field.name != "team"},
        {field.name: team[field.name][rows[:, None], places] for field in fields(Operator)},
        places,
    )


def _in_the_gauntlet(cards: Cards, states: Columns, team: Columns, places: Ints) -> Ints:
    codes = encode(team["status"], team["deployed"], team["heals"])
    questions = np.stack([codes, states["challenge"], states["variable"], states["revealed"]])
    answers = np.empty((len(places), 2), np.int64)
    for mission, cleared, rows in _groups(cards, team, states["target"], states["cleared"]):
        answers[rows] = mission.choose(cleared, *questions[:, rows])
    actors, patients = np.take_along_axis(places, answers, axis=1).T
    heals = actions.HEAL + actors * MAX_TEAM + patients
    return np.asarray(np.where(answers[:, 1] == ILLEGAL, actions.DEPLOY + actors, heals))


def _in_the_confrontation(cards: Cards, states: Columns, team: Columns, places: Ints) -> Ints:
    size = places.shape[1]
    acted = team["acted"] @ (1 << np.arange(size))
    positions = np.vstack([states["turn"], acted, states["hp"], team["status"].T])
    needs = np.asarray(cards.setup.targets)["attacks"][states["target"], states["attack"]]
    choices = np.empty(len(places), np.int64)
    for mission, need, rows in _groups(cards, team, states["target"], needs):
        choices[rows] = mission.fights[need].choice[tuple(positions[:, rows])]
    recovers, actors = np.divmod(choices, size)
    verbs = np.where(recovers, actions.RECOVER, actions.STRIKE)
    return np.asarray(verbs + places[np.arange(len(places)), actors])


def _groups(
    cards: Cards, team: Columns, targets: Ints, details: Ints
) -> Iterator[tuple[Mission, int, Ints]]:
    """The rows that share a matchup and a detail."""
    keys = np.column_stack([details, targets, cards.like[team["card"]]])
    order = np.lexsort(keys.T)
    starts = np.flatnonzero(np.diff(keys[order], axis=0, prepend=-1).any(axis=1))
    for key, rows in zip(keys[order[starts]].tolist(), np.split(order, starts[1:]), strict=True):
        detail, target, *members = key
        yield _mission(cards, cards.matchup(tuple(members), target)), detail, rows


_cards = lru_cache(maxsize=8)(Cards)
_mission = lru_cache(maxsize=_MISSIONS_KEPT)(Mission)
