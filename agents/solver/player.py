"""The `optimal` player."""

from collections import defaultdict
from functools import lru_cache
from itertools import compress

import numpy as np

from ot_envs import Turn
from ot_envs.core.config import Config
from ot_envs.core.kernels import Ints, Records
from ot_envs.games.hvt import actions
from ot_envs.games.hvt.state import CHALLENGES, MAX_TEAM

from . import require_solvable
from .matchups import Cards
from .mission import Mission
from .positions import ILLEGAL, encode

_MISSIONS_KEPT = 4096


class OptimalPlayer:
    """Solves each matchup when it first meets it. Solo states hold no secret, so it reads them."""

    name = "optimal"

    def check_seat(self, config: Config, seat: int) -> None:
        require_solvable(config)

    def act(self, turn: Turn) -> Ints:
        config, states = turn._batch.config, turn._batch.states[turn._rows]
        cards = _cards(config)
        team = states["team"][:, : cards.setup.team_size]
        # The solver's team is in its own order; `places` leads back to the table's.
        places = cards.order[team["card"]].argsort(axis=1, kind="stable")
        team = np.take_along_axis(team, places, axis=1)

        missions = [
            _mission(cards, cards.matchup(tuple(members), target))
            for members, target in zip(
                team["card"].tolist(), states["target"].tolist(), strict=True
            )
        ]
        chosen = np.empty(len(states), np.int64)
        early = states["cleared"] < CHALLENGES
        for rows, decide in ((early, _in_the_gauntlet), (~early, _in_the_confrontation)):
            if rows.any():
                theirs = list(compress(missions, rows))
                chosen[rows] = decide(config, theirs, states[rows], team[rows], places[rows])
        return chosen


def _in_the_gauntlet(
    config: Config, missions: list[Mission], states: Records, team: Records, places: Ints
) -> Ints:
    codes = encode(team["status"], team["deployed"], team["heals"])
    questions = np.stack([codes, states["challenge"], states["variable"], states["revealed"]])
    groups = defaultdict(list)
    for row, key in enumerate(zip(missions, states["cleared"].tolist(), strict=True)):
        groups[key].append(row)
    answers = np.empty((len(states), 2), np.int64)
    for (mission, cleared), rows in groups.items():
        answers[rows] = mission.choose(cleared, *questions[:, rows])
    actors, patients = np.take_along_axis(places, answers, axis=1).T
    heals = actions.HEAL + actors * MAX_TEAM + patients
    return np.asarray(np.where(answers[:, 1] == ILLEGAL, actions.DEPLOY + actors, heals))


def _in_the_confrontation(
    config: Config, missions: list[Mission], states: Records, team: Records, places: Ints
) -> Ints:
    size = team.shape[1]
    needs = config.setups["targets"]["attacks"][0, states["target"], states["attack"]]
    acted = team["acted"] @ (1 << np.arange(size))
    positions = np.column_stack([states["turn"], acted, states["hp"], team["status"]])
    choices = [
        mission.fights[need].choice.item(*position)
        for mission, need, position in zip(
            missions, needs.tolist(), positions.tolist(), strict=True
        )
    ]
    recovers, actors = np.divmod(choices, size)
    verbs = np.where(recovers, actions.RECOVER, actions.STRIKE)
    return np.asarray(verbs + places[np.arange(len(places)), actors])


_cards = lru_cache(maxsize=8)(Cards)
_mission = lru_cache(maxsize=_MISSIONS_KEPT)(Mission)
