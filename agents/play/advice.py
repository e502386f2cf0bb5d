"""An adviser's move, and the win chances of the likeliest moves, from what one seat knows."""

from typing import Any, NamedTuple

import numpy as np

from ot_envs import Game, Games, InputError, Turn
from ot_envs.engine.config import Config
from ot_envs.engine.game import batch_of

from ..networks.player import NetworkPlayer
from ..players.expert import Expert, Networks
from ..players.loading import can_sit
from ..players.pretrained import PretrainedPlayer
from ..search.guided import compare_moves
from .seating import best_player, choice_of, seated

EFFORT = 600_000  # simulations times features: about 0.1 s
_RANKED, _DEPTH = 8, 8
_TO_THE_END = 1 << 30


class Advice(NamedTuple):
    adviser: str
    action: int
    chances: dict[int, float]  # by action, best first. A draw counts as half
    is_exact: bool


class Adviser:
    """`optimal` knows the chances exactly. For any other, a network tries the moves out."""

    def __init__(self, config: Config, seat: str, name: str | None) -> None:
        self.name = name or best_player(config, seat)
        self.lineup, self._seat = seated(config, seat, self.name), seat
        self._player: Any = self.lineup.players[0]
        if getattr(self._player, "sees_secrets", False):
            raise InputError(f"{name} sees hidden cards and the dice, so it gives no hints")
        own = self._player.evaluator if isinstance(self._player, Expert) else self._player
        has_value = isinstance(own, NetworkPlayer) and own.manifest.knows_win_chance
        network = own if has_value else PretrainedPlayer()
        self._has_network = can_sit(network, config, seat)
        self._guide = Networks(network, config)

    def advise(self, game: Game, seed: int, *also: int) -> Advice:
        """The chances are of its own move, of those in `also`, and of the likeliest others."""
        world = game if self.lineup.needs_history else game.resample(self._seat, seed)
        if world is not game:
            batch_of(world).episodes["moves"] = 0  # players' noise would tell of unseen moves
        action = choice_of(self.lineup, world, self.name)
        if is_exact := hasattr(self._player, "action_values"):
            turn = Turn(batch_of(world), batch_of(world).rows, self._player)
            moves = game.legal_actions()
            returns = self._player.action_values(turn)[0, moves]
            if returns[moves.index(action)] < returns.max() - 1e-9:  # its plan was for other moves
                action = moves[returns.argmax()]
        else:
            root = Games.of([game.resample(self._seat, seed)])
            priors = self._guide.priors(root)[0] if self._has_network else root.masks[0] * 1.0
            likeliest = sorted(game.legal_actions(), key=lambda move: -priors[move])[:_RANKED]
            moves = list(dict.fromkeys([action, *also, *likeliest]))
            returns = compare_moves(
                root,
                np.array(moves),
                priors[moves],
                self._guide,
                tries=max(EFFORT // max(len(game.features), 256) // _RANKED, 1),
                depth=_DEPTH if self._has_network else _TO_THE_END,
                seed=seed,
            )
        chances = dict(zip(moves, ((returns + 1) / 2).tolist(), strict=True))
        order = sorted(moves, key=lambda move: (-round(chances[move], 9), move != action))
        return Advice(self.name, action, {move: chances[move] for move in order}, is_exact)
