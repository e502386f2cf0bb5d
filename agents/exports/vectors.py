"""Whole games, with the network's inputs and answer at each decision: a test for users' rules."""

from ot_envs import Game
from ot_envs.engine import history
from ot_envs.engine.config import Config
from ot_envs.engine.game import batch_of, deal

from ..networks.player import NetworkPlayer
from ..reporting.report import Report

_ENOUGH = 64  # test vectors, after which no game is begun
_GAMES_TRIED = 200  # a game may end before a seat has had a decision


def games_and_vectors(policy: NetworkPlayer, config: Config, seats: list[int]) -> Report:
    """The moves are random, which reaches more of the rules than good play does."""
    games: list[Report] = []
    vectors: list[Report] = []
    names, known = [config.seat_names[seat] for seat in seats], len(policy.manifest.actions)
    for seed in range(_GAMES_TRIED):
        game, movers = deal(config, seed), list[str | None]()
        while not game.is_over:
            if game.to_move in names and game.legal_actions()[0] < known:
                vectors.append({"game": seed, "move": len(movers), **_vector(policy, game)})
            movers.append(game.to_move)
            game.apply(game.ask("random"))
        dealt, *moves = history.moves(batch_of(game))
        made = [{"seat": seat, **move._asdict()} for seat, move in zip(movers, moves, strict=True)]
        games.append({"dice": dealt.dice, "moves": made, "returns": game.returns})
        if len(vectors) >= _ENOUGH:
            break
    return {"test_games": games, "test_vectors": vectors}


def _vector(policy: NetworkPlayer, game: Game) -> Report:
    seen, (features, actions) = game.observe(), policy.manifest.layout.widths
    observation, mask = seen["observation"][:features], seen["action_mask"][:actions]
    (shares,) = policy.probabilities(observation[None], mask[None])
    named = zip(game.features.items(), observation.tolist(), strict=False)
    return {
        "seat": game.to_move,
        "position": game.describe(),
        "values": {name: round(x * feature.scale, 3) for (name, feature), x in named if x},
        "choices": {game.actions[a]: game.action_name(a) for a in mask.nonzero()[0]},
        "observation": observation.tolist(),
        "action_mask": mask.tolist(),
        "probabilities": shares.tolist(),
        "action": int(shares.argmax()),
        "action_name": game.action_name(shares.argmax()),
    }
