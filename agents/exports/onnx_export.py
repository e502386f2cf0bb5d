"""A policy as one self-contained ONNX file, with a manifest for whoever uses it."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ot_envs import Game, InputError, __version__
from ot_envs.config.files import PathLike, creating, expanded
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import Lineup
from ot_envs.engine.single import Single

from ..hvt.export_tables import tables_for
from ..networks.player import NetworkPlayer
from ..networks.policy import Policy
from ..networks.trained_on import config_for
from ..players.loading import load
from ..players.pretrained import PretrainedPlayer
from ..reporting.report import Report
from ..rollouts.episodes import episode_batch, play_out
from ..training.recipe_files import RECIPE_FILE, read_recipe
from .onnx_graph import to_onnx

_TEST_VECTORS = 16
_GAMES_TRIED = 200  # a game may end before a seat has had a choice


def export(
    policy: NetworkPlayer | PathLike,
    out: PathLike,
    *,
    game: str | None = None,
    seat: str | None = None,
    **options: Any,
) -> Path:
    """Write a policy as one ONNX file, with a JSON manifest beside it.

    The manifest describes the options and the pack that the policy learnt. Files that are already
    there are replaced.

    Args:
        policy: A policy, a player from `from_torch`, the path of a policy file or of a run's
            folder, or "pretrained".
        out: The .onnx file to write. The manifest's name ends in .manifest.json instead.
        game: The game that it is to play. By default, the one that it learnt.
        seat: The seat of the manifest's test vectors. "pretrained" needs it where roles differ.
        **options: Other options, or another `pack`, for the manifest to describe.

    Returns:
        The path of the .onnx file.

    Example:
        >>> ot_agents.export("pretrained", "hvt.onnx", game="hvt-duel", seat="hvt").name
        'hvt.onnx'
    """
    return write_export(policy, out, game, seat, options, force=True)


def write_export(
    policy: NetworkPlayer | PathLike,
    out: PathLike,
    game: str | None,
    seat: str | None,
    options: Mapping[str, Any],
    *,
    force: bool,
) -> Path:
    path = expanded(out)
    if path.suffix.lower() != ".onnx":
        raise InputError(f"the export's name must end in .onnx, not {str(out)!r}")
    player = policy if isinstance(policy, NetworkPlayer) else load(policy, game, game and seat)
    if isinstance(player, PretrainedPlayer):
        hint = f", and --seat from: {', '.join(configure(game).seat_names)}" if game else ""
        raise InputError(f"there are several pretrained policies; choose one with --game{hint}")
    if not isinstance(player, NetworkPlayer):
        raise InputError(f"only a trained policy can be exported, not {str(policy)!r}")
    config = config_for(player, game, options, partial(_run_options, player))
    seats = [config.seat_index(seat)] if seat else player.seats_in(config)
    for index in seats:
        player.check_seat(config, index)

    with (
        creating(path, force=force) as draft,
        creating(_manifest_path(path), force=force) as manifest_draft,
    ):
        draft.write_bytes(_model(player))
        manifest_draft.write_text(json.dumps(_manifest(player, config, seats)), encoding="utf-8")
    return path


def summary(export: Path) -> Report:
    """What an export holds, from its manifest."""
    manifest = json.loads(_manifest_path(export).read_text(encoding="utf-8"))
    keys = ("version", "game", "roles", "rules_revision", "pack_hash", "policy_hash")
    return {key: manifest[key] for key in keys} | {
        "files": [str(export), str(_manifest_path(export))]
    }


def _model(player: Any) -> bytes:
    """A torch module is made into ONNX by torch, and a run of one holds it already."""
    return bytes(
        to_onnx(player).SerializeToString() if isinstance(player, Policy) else player.model
    )


def _run_options(policy: NetworkPlayer) -> Mapping[str, Any]:
    """A 0.1.0 policy holds no pack or map, but the recipe in its run's folder has their paths."""
    nearest = Path(policy.source).parents[:2]  # self-play has a folder for each role
    recipes = (folder / RECIPE_FILE for folder in nearest if (folder / RECIPE_FILE).is_file())
    return next((read_recipe(path).options for path in recipes), {})


def _manifest_path(export: Path) -> Path:
    return export.with_suffix(".manifest.json")


def _manifest(policy: NetworkPlayer, config: Config, seats: list[int]) -> Report:
    features = {name: config.features[name] for name in policy.manifest.features}
    return {
        **policy.manifest.model_dump(mode="json"),
        "version": __version__,
        "options": config.options.model_dump(mode="json"),
        "pack_hash": config.pack_hash,
        "policy_hash": policy.digest,
        "encoding": "observation[position] = clip(value / scale, low, 1)",
        "features": [{"name": name, **f._asdict()} for name, f in features.items()],
        "cards": config.pack.model_dump(mode="json"),
        "tables": tables_for(config),
        "test_vectors": [_test_vector(policy, game) for game in _positions(policy, config, seats)],
    }


def _positions(policy: NetworkPlayer, config: Config, seats: list[int]) -> list[Game]:
    """One from each of several random games, running from a first decision to a last."""
    known = len(policy.manifest.actions)
    games = filter(None, (_decisions(config, seats, known, i) for i in range(_GAMES_TRIED)))
    return [
        decisions[round(i / (_TEST_VECTORS - 1) * (len(decisions) - 1))]
        for i, decisions in zip(range(_TEST_VECTORS), games, strict=False)
    ]


def _decisions(config: Config, seats: list[int], known: int, episode: int) -> list[Game]:
    """Each position of a random game where one of the seats has a choice of `known` actions."""
    batch, found = episode_batch(config, 0, "export", episode, 1), []

    def keep() -> None:
        if batch.to_move[0] in seats and batch.legal[0, :known].sum() > 1:
            found.append(Game(Single.copy_of(batch)))

    play_out(batch, Lineup(config, range(len(config.seats)), "random"), watch=keep)
    return found


def _test_vector(policy: NetworkPlayer, game: Game) -> Report:
    seen, (features, actions) = game.observe(), policy.manifest.layout.widths
    observation, mask = seen["observation"][:features], seen["action_mask"][:actions]
    (shares,) = policy.probabilities(observation[None], mask[None])
    return {
        "seat": game.to_move,
        "position": game.describe(),
        "choices": {game.actions[a]: game.action_name(a) for a in mask.nonzero()[0]},
        "observation": observation.tolist(),
        "action_mask": mask.tolist(),
        "probabilities": shares.tolist(),
        "action": int(shares.argmax()),
        "action_name": game.action_name(shares.argmax()),
    }
