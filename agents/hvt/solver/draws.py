"""Best play averaged over whatever is left to a draw, in all and for each card."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ot_envs.core.spec import NONE
from ot_envs.engine.config import Config

from ...reporting.progress import progress_bar
from .duel import Duel
from .matchups import Cards, Chances, Matchup
from .solo import Solo


class Solution(NamedTuple):
    """The operators' win chance, and that chance given each card that can be dealt."""

    value: float
    by_operator: dict[int, float]
    by_target: dict[int, float]  # these two are empty in the duel, where the HVT player chooses
    by_first_card: dict[int, float]
    setups: int


class Solver:
    """Solves a matchup once, however many ways of dealing it are asked about."""

    def __init__(self) -> None:
        self._solved: dict[tuple[str, str, str], dict[Matchup, Chances]] = defaultdict(dict)

    def solve(self, config: Config) -> Solution:
        cards = Cards(config)
        solved = self._solved[cards.key]
        teams, targets = cards.teams(), cards.targets()
        kinds = {team: cards.matchup(team, 0).team for team in teams}
        by_kind, met = {}, set()  # for each kind of team: its values, by target and first card
        with progress_bar("solving", len(set(kinds.values()))) as advance:
            for kind in dict.fromkeys(kinds.values()):
                matchups = [cards.matchup(kind, target) for target in targets]
                for matchup in set(matchups) - solved.keys():
                    solved[matchup] = _values(cards, matchup)
                by_kind[kind] = np.array([solved[matchup] for matchup in matchups])
                met.update(matchups)
                advance(1)

        duel, chances = bool(cards.setup.duel), np.array(list(teams.values()))
        by_team = np.array(
            [by_kind[kind].min() if duel else by_kind[kind].mean() for kind in kinds.values()]
        )
        by_operator = {}
        for card in sorted({card for team in teams for card in team}):
            weights = chances * [card in team for team in teams]
            by_operator[card] = float(np.average(by_team, weights=weights))
        value = float(by_team @ chances)
        if duel:
            return Solution(value, by_operator, {}, {}, len(met))
        overall = np.asarray(sum(chance * by_kind[kinds[team]] for team, chance in teams.items()))
        by_target = dict(zip(targets, overall.mean(axis=1).tolist(), strict=True))
        by_first_card = dict(enumerate(overall.mean(axis=0).tolist()))
        return Solution(value, by_operator, by_target, by_first_card, len(met))


def _values(cards: Cards, matchup: Matchup) -> Chances:
    if cards.setup.duel:
        return np.array([Duel.of(cards, matchup).opening().value])
    return Solo.of(cards, matchup).opening().by_first_card


def is_quick(config: Config) -> bool:
    """Whether solving takes about a second. The cost soars with each operator that is drawn."""
    setup = config.setups[0]
    small, listed = setup.team_size <= 2, setup.team[0] != NONE and setup.team_size <= 3
    if setup.duel:
        return bool(setup.team_size == 1 or (listed and setup.target != NONE))
    return bool(small or listed)
