"""What the cards come to: which set-ups are alike, how likely each is, and their odds."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.core import bits
from ot_envs.core.records import scratch
from ot_envs.core.spec import NONE
from ot_envs.engine.config import Config
from ot_envs.games.hvt.data.pack import VARIABLES
from ot_envs.games.hvt.data.setup import MEDIC, Setup
from ot_envs.games.hvt.rules.confrontation import face_to_hit
from ot_envs.games.hvt.rules.gauntlet import outcome_of, status_after
from ot_envs.games.hvt.rules.sets import living_archetypes
from ot_envs.games.hvt.rules.state import ACTIVE, KIA, STATUSES, WOUNDED, Operator, State
from ot_envs.games.hvt.rules.team import enlist

_DEALING = {"pool", "balanced_draw", "team", "target"}  # options that change no matchup's value
FACES = range(1, 7)
Chances = NDArray[np.float64]


class Matchup(NamedTuple):
    """A team, Medics first, and a target. Each card stands for all that play like it here."""

    team: tuple[int, ...]
    target: int


def status_chances(results: Iterable[int]) -> Chances:
    """From the status after each face, the chance of each status."""
    return np.bincount(list(results), minlength=len(STATUSES)) / len(FACES)


class Cards:
    """One pack under one set of options."""

    def __init__(self, config: Config) -> None:
        self.setup: Setup = config.setups[0]
        # Cards with the same key share their solved matchups.
        self.key = config.name, config.pack_hash, config.options.model_dump_json(exclude=_DEALING)
        self.challenges = bits.count(self.setup.challenge_deck)
        recruits = [
            (bool(r.archetype != MEDIC), int(r.archetype), bool(r.init))
            for r in self.setup.operators
        ]
        # By operator card: where it goes in a matchup's team, and the first card that plays alike.
        self.rank = np.array([sorted(set(recruits)).index(r) for r in recruits])
        self.canonical = np.array([recruits.index(r) for r in recruits])
        self.matchup = lru_cache(maxsize=1 << 16)(self._matchup)
        self._operator_odds = cache(self._gauntlet_odds)
        self.team_odds = lru_cache(maxsize=512)(self._team_odds)
        self.hit_chances = lru_cache(maxsize=2048)(self._hit_chances)
        self._canonical_targets = cache(self._find_canonical_targets)

        # A reveal is a card with a variable. A card's variables that are alike make one reveal.
        alike = []
        for card in range(self.challenges):
            printed = [
                (v.threshold, v.kills, v.recovers) for v in self.setup.challenges[card].variables
            ]
            alike += [(card, printed.index(variable)) for variable in printed]
        reveals, which, counts = np.unique(alike, axis=0, return_inverse=True, return_counts=True)
        self.reveal_cards, self.reveal_variables = reveals.T.copy()
        self.reveal_weights = counts / VARIABLES
        self.reveal_of = which.reshape(self.challenges, VARIABLES)

    def _matchup(self, team: tuple[int, ...], target: int) -> Matchup:
        alike = tuple(self.canonical[sorted(team, key=self.rank.__getitem__)].tolist())
        return Matchup(alike, self._canonical_targets(alike)[target])

    def teams(self) -> dict[tuple[int, ...], float]:
        """The chance of each team being dealt, as its cards in ascending order."""
        setup = self.setup
        teams: dict[tuple[int, ...], float] = {(): 1.0}
        for place in range(setup.team_size):
            pool = list(bits.members(setup.pools[place]))
            grown: dict[tuple[int, ...], float] = defaultdict(float)
            for team, chance in teams.items():
                left = [card for card in pool if card not in team] or [int(setup.team[place])]
                for card in left:
                    grown[tuple(sorted((*team, card)))] += chance / len(left)
            teams = grown
        return teams

    def targets(self) -> list[int]:
        """The ones that can be drawn or chosen."""
        setup = self.setup
        return list(bits.members(setup.target_deck if setup.target == NONE else 1 << setup.target))

    def _hit_chances(self, matchup: Matchup) -> Chances:
        """By each operator's status in turn, and then by the attacker's place."""
        size, target = len(matchup.team), self.setup.targets[matchup.target]
        state = self.state_of(matchup.team)
        team = list(state.team)[:size]
        chances = np.zeros((len(STATUSES),) * size + (size,))
        for alive in product((True, False), repeat=size):
            for operator, lives in zip(team, alive, strict=True):
                operator.status = ACTIVE if lives else KIA
            archetypes = living_archetypes(state)
            among: list[slice | int] = [slice(KIA) if lives else KIA for lives in alive]
            for place, status in product(np.flatnonzero(alive), (ACTIVE, WOUNDED)):
                team[place].status = status
                need = face_to_hit(team[place], target, archetypes)
                where = (*among[:place], status, *among[place + 1 :], place)
                chances[where] = sum(face >= need for face in FACES) / len(FACES)
        return chances

    def state_of(self, team: tuple[int, ...]) -> State:
        state = scratch(State)
        for place, operator in enumerate(state.team):
            if place < len(team):
                enlist(operator, self.setup, team[place])
            else:
                operator.status = KIA
        return state

    def _team_odds(self, team: tuple[int, ...]) -> Chances:
        """By challenge, variable, place, status before and status after."""
        return np.stack([self._operator_odds(card) for card in team], axis=2)

    def kinds_of_challenge(self, team: tuple[int, ...]) -> tuple[int, ...]:
        """Cards are of a kind if the HVT player can set this team the same odds with each."""
        offers = [frozenset(map(np.ndarray.tobytes, card)) for card in self.team_odds(team)]
        kinds = list(dict.fromkeys(offers))
        return tuple(map(kinds.index, offers))

    def _gauntlet_odds(self, card: int) -> Chances:
        """One operator's chances, by challenge, variable, status before and status after."""
        operator = scratch(Operator)
        enlist(operator, self.setup, card)
        odds = np.zeros((self.challenges, VARIABLES, KIA, len(STATUSES)))
        for challenge, variable, operator.status in np.ndindex(odds.shape[:3]):
            printed = self.setup.challenges[challenge]
            odds[challenge, variable, operator.status] = status_chances(
                status_after(operator.status, outcome_of(operator, printed, variable, face))
                for face in FACES
            )
        return odds

    def _find_canonical_targets(self, team: tuple[int, ...]) -> list[int]:
        archetypes = living_archetypes(self.state_of(team))
        profiles = []
        for target in self.setup.targets:
            matched = int(target.vulnerable_to & archetypes)
            profiles.append((matched, matched and int(target.threshold), sorted(target.attacks)))
        return [profiles.index(profile) for profile in profiles]
