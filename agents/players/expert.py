"""`expert`: a network that searches before it moves."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ot_envs import Games, InputError, Turn
from ot_envs.config.files import PathLike
from ot_envs.config.numbers import whole_number
from ot_envs.core.streams import uniform
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Observation
from ot_envs.engine.players import ScriptedPlayer, as_player, seated
from ot_envs.engine.seeds import row_keys
from ot_envs.errors import quoted

from ..networks.player import NetworkPlayer
from ..search import check_budget
from ..search.guided import Guide, Reals, SearchResult, Settings, search
from .identity import describe_player, identity_of
from .pretrained import PretrainedPlayer, settled

Evaluator = Callable[[Observation], tuple[ArrayLike, ArrayLike]]

# A simulation costs about as much as the observation is wide, so this takes about 0.1 s a move.
_FEATURES_A_MOVE = 600_000
_NOISE = 0.1  # in the gain that one simulation shows
_LEAST_TEMPERATURE = 0.004  # more simulations do not mend the errors of the value itself
_SIMULATIONS_AT_ONCE = 1 << 20


class Expert:
    """A player that improves on a network by search. It sees no more than its seat does.

    Args:
        evaluator: "pretrained", a policy or its path, or a function. The function takes a batch of
            "observation" and "action_mask", and returns priors of shape (rows, actions) and each
            mover's expected return, from -1 to 1, of shape (rows,).
        budget: The most simulations for a decision. The default takes about 0.1 s.
        depth: How many decisions the searching side makes in a simulation, before a value ends it.
        temperature: How much return a move must gain to make up for one unit of log prior.
            By default it falls from 0.1 to 0.004 as the budget grows.

    Example:
        >>> def uniform(seen):
        ...     return seen["action_mask"], np.zeros(len(seen["action_mask"]))
        >>> game = ot_envs.new_game("hvt", seed=0)
        >>> game.ask(ot_agents.Expert(uniform, budget=64, depth=30)) in game.legal_actions()
        True
    """

    def __init__(
        self,
        evaluator: Evaluator | NetworkPlayer | PathLike = "pretrained",
        budget: float | None = None,
        *,
        depth: int = 8,
        temperature: float | None = None,
    ) -> None:
        self.evaluator = _checked(evaluator)
        self.budget = None if budget is None else check_budget(budget)
        self.depth, self.temperature = whole_number("depth", depth, 1), temperature
        is_number = isinstance(temperature, int | float)
        if temperature is not None and not (is_number and 0 < temperature < np.inf):
            raise InputError(f"temperature is a number above 0, not {quoted(temperature)}")
        self.name = "expert" if self.budget is None else f"expert@{self.budget}"

    def search(
        self, games: Games, seed: ArrayLike | None = None, *, explore: bool = False
    ) -> SearchResult:
        """Search every unfinished game for its seat to move. No game changes.

        Args:
            games: Their secrets are drawn again before anything is tried.
            seed: A number, or one for each row. By default it is drawn at random.
            explore: Sample the moves to try and to play, by Gumbel noise. Use it in training.

        Returns:
            `actions`, the improved `policy` and the improved `values`.

        Example:
            >>> found = ot_agents.Expert(budget=32).search(ot_envs.new_games("hvt", 3, seed=0), 0)
            >>> found.policy.sum(axis=1).round(6)
            array([1., 1., 1.])
        """
        if not isinstance(games, Games):
            raise InputError(f"search takes a Games, as from Games.of([game]), not {quoted(games)}")
        config, keys = games.config, row_keys(seed, len(games))
        for seat in set(games.to_move[~games.is_over].tolist()):
            self.check_seat(config, seat)
        budget = self.budget or _FEATURES_A_MOVE // max(len(config.features), 256)
        temperature = self.temperature or max(_NOISE / budget**0.5, _LEAST_TEMPERATURE)
        settings, guide = Settings(budget, self.depth, temperature), self._guide(config)
        found = SearchResult(
            np.zeros(len(games), np.int64), np.zeros(games.masks.shape), np.zeros(len(games))
        )
        playing, step = np.flatnonzero(~games.is_over), max(_SIMULATIONS_AT_ONCE // budget, 1)
        for rows in (playing[start : start + step] for start in range(0, len(playing), step)):
            noise = _gumbels(keys[rows], len(config.actions)) if explore else 0.0
            seeds = (keys[rows] >> np.uint64(2)).astype(np.int64)
            parts = search(games.take(rows), guide, settings, seeds, noise)
            for whole, part in zip(found, parts, strict=True):
                whole[rows] = part
        return found

    def act(self, turn: Turn) -> Ints:
        """Its move in each game of the `turn`, as for any player."""
        return self.search(turn.games(), (turn.uniforms * 2**53).astype(np.int64)).actions

    def seats_in(self, config: Config) -> list[int]:
        """The seats of this `config` that its evaluator was made for."""
        return list(getattr(self.evaluator, "seats_in", lambda _: [0])(config))

    def check_seat(self, config: Config, seat: int) -> None:
        """Refuse a `seat` of this `config` that its evaluator cannot take."""
        if hasattr(self.evaluator, "act"):
            seated(self.evaluator, config, [seat])

    @cached_property
    def digest(self) -> str:
        """The hash of its evaluator and settings, which reports carry."""
        described = identity_of(describe_player(self.evaluator)), self.budget, self.depth
        return hashlib.sha256(repr((*described, self.temperature)).encode()).hexdigest()

    def _guide(self, config: Config) -> Guide:
        if hasattr(self.evaluator, "act"):
            return Networks(self.evaluator, config)
        return _Function(self.evaluator)


def _checked(given: Any) -> Any:
    evaluator = as_player(given) if isinstance(given, str | os.PathLike) else given
    if isinstance(evaluator, NetworkPlayer) and evaluator.manifest.value is None:
        raise InputError(f"{evaluator.source} has no value output; `train --from` gives it one")
    is_function = callable(evaluator) and not hasattr(evaluator, "act")
    if not (is_function or isinstance(evaluator, NetworkPlayer | PretrainedPlayer)):
        raise InputError(f"an evaluator is a policy or a function, and {quoted(given)} is neither")
    return evaluator


def _gumbels(keys: Any, actions: int) -> Reals:
    return np.asarray(-np.log(-np.log(uniform(keys[:, None], np.arange(actions)) + 1e-300)))


class Networks:
    """Each seat's network. `scripted` makes the moves of a seat that the evaluator cannot take."""

    def __init__(self, evaluator: Any, config: Config) -> None:
        self._players: list[Any] = [ScriptedPlayer()] * len(config.seats)
        for seat in range(len(config.seats)):
            with suppress(InputError):
                seated(evaluator, config, [seat])
                self._players[seat] = settled(evaluator, config, seat)

    def priors(self, games: Games) -> Reals:
        priors = np.empty(games.masks.shape)
        for network, rows, some in self._split(games):
            priors[rows] = network.probabilities(*some.observe().values())
        return priors

    def values(self, games: Games) -> Reals:
        values = np.empty(len(games))
        for network, rows, some in self._split(games):
            values[rows] = network.values(*some.observe().values())
        return values

    def moves(self, games: Games) -> Ints:
        moves = np.empty(len(games), np.int64)
        for player, rows, some in self._split(games):
            moves[rows] = some.ask(player)
        return moves

    def _split(self, games: Games) -> Iterator[tuple[Any, Any, Games]]:
        whose = np.array(list(map(self._players.index, self._players)))[games.to_move]
        for index in np.unique(whose).tolist():
            rows = whose == index
            yield self._players[index], rows, games if rows.all() else games.take(rows)


class _Function:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def priors(self, games: Games) -> Reals:
        return self._evaluate(games)[0]

    def values(self, games: Games) -> Reals:
        return self._evaluate(games)[1]

    def moves(self, games: Games) -> Ints:
        return np.asarray(np.where(games.masks, self.priors(games), -1).argmax(axis=1))

    def _evaluate(self, games: Games) -> tuple[Reals, Reals]:
        answer: Any = self._evaluator(games.observe())
        shape = len(games), len(games.actions)
        is_pair = isinstance(answer, tuple | list) and len(answer) == 2
        shapes = [tuple(np.shape(part)) for part in (answer if is_pair else [answer])]
        if shapes not in ([shape, shape[:1]], [shape, (shape[0], 1)]):
            raise InputError(
                f"an evaluator returns priors of shape {shape} and values of shape {shape[:1]}, "
                f"not {', '.join(map(str, shapes))}"
            )
        priors, values = (np.asarray(part).astype(np.float64) for part in answer)
        if not ((priors >= 0).all() and np.isfinite(priors).all() and np.isfinite(values).all()):
            raise InputError("an evaluator's numbers must be finite, and its priors not logits")
        return priors, values.ravel()
