"""A policy as one self-contained ONNX file, with a manifest for whoever uses it."""

import json
from pathlib import Path

from ot_envs import Game, InputError, __version__
from ot_envs.core.config import Config, configure
from ot_envs.core.files import PathLike, replacing
from ot_envs.core.players import Lineup

from .episodes import episode_batch
from .onnx_graph import to_onnx
from .players import load
from .policy import Policy
from .scores import Report

_TEST_VECTORS = 16


def export(
    policy: Policy | PathLike, out: PathLike, *, game: str | None = None, seat: str | None = None
) -> Path:
    """Write `out`, an .onnx file, and its .manifest.json beside it. Returns the first."""
    path = Path(out).expanduser()
    if path.suffix.lower() != ".onnx":
        raise InputError(f"the export's name must end in .onnx, not {str(out)!r}")
    player = policy if isinstance(policy, Policy) else load(policy)
    if not isinstance(player, Policy):
        raise InputError(f"only a trained policy can be exported, not {str(policy)!r}")
    config = configure(game or player.manifest.game)
    for index in [config.seat_index(seat)] if seat else player.seats_in(config):
        player.check_seat(config, index)

    with replacing(path) as draft, replacing(_manifest_path(path)) as manifest_draft:
        draft.write_bytes(to_onnx(player).SerializeToString())
        manifest_draft.write_text(json.dumps(_manifest(player, config)), encoding="utf-8")
    return path


def summary(export: Path) -> Report:
    """What an export holds, from its manifest."""
    manifest = json.loads(_manifest_path(export).read_text(encoding="utf-8"))
    keys = ("version", "game", "roles", "rules_revision", "pack_hash", "policy_hash")
    return {key: manifest[key] for key in keys} | {
        "files": [str(export), str(_manifest_path(export))]
    }


def _manifest_path(export: Path) -> Path:
    return export.with_suffix(".manifest.json")


def _manifest(policy: Policy, config: Config) -> Report:
    return {
        **policy.manifest.model_dump(mode="json"),
        "version": __version__,
        "pack_hash": config.pack_hash,
        "policy_hash": policy.digest,
        "encoding": "observation[position] = clip(value / scale, low, 1)",
        "features": [{"name": name, **f._asdict()} for name, f in config.features.items()],
        "cards": config.pack.model_dump(mode="json"),
        "test_vectors": _test_vectors(policy, config),
    }


def _test_vectors(policy: Policy, config: Config) -> list[Report]:
    """The policy's answers in its first few decisions of games played at random."""
    seats, vectors = policy.seats_in(config), list[Report]()
    lineup = Lineup(config, range(len(config.seats)), "random")
    batch = episode_batch(config, 0, "export", 0, 1)
    while len(vectors) < _TEST_VECTORS:
        if not len(lineup.waiting(batch, batch.rows)):
            batch.deal()
        if batch.to_move[0] in seats:
            observations = batch.observe(batch.rows)
            (shares,) = policy.probabilities(observations, batch.legal)
            vectors.append(
                {
                    "position": Game(batch).describe(),
                    "observation": observations[0].tolist(),
                    "action_mask": batch.legal[0].tolist(),
                    "probabilities": shares.tolist(),
                    "action": int(shares.argmax()),
                    "action_name": Game(batch).action_name(shares.argmax()),
                }
            )
        batch.advance(batch.rows, lineup.choose(batch, batch.rows))
    return vectors
