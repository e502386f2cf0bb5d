"""A policy as one self-contained ONNX file, with a manifest for whoever uses it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ot_envs import InputError, Player, __version__
from ot_envs.config.files import creating
from ot_envs.engine.config import Config, configure

from ..hvt.exports import tables_for
from ..networks.player import NetworkPlayer
from ..networks.policy import Policy
from ..players.pretrained import PretrainedPlayer
from ..reporting.report import Report
from .learnt import learnt_config
from .onnx_graph import to_onnx
from .vectors import games_and_vectors


def write_onnx(
    player: Player,
    path: Path,
    game: str | None,
    seat: str | None,
    options: Mapping[str, Any],
    *,
    force: bool,
) -> Report:
    if isinstance(player, PretrainedPlayer):
        hint = f", and --seat from: {', '.join(configure(game).seat_names)}" if game else ""
        raise InputError(f"there are several pretrained policies; choose one with --game{hint}")
    assert isinstance(player, NetworkPlayer)
    config = learnt_config(player, game, options)
    seats = [config.seat_index(seat)] if seat else player.seats_in(config)
    for index in seats:
        player.check_seat(config, index)

    files = path, path.with_suffix(".manifest.json")
    with creating(path, force=force) as draft, creating(files[1], force=force) as manifest_draft:
        draft.write_bytes(_model(player))
        manifest = _manifest(player, config, seats)
        manifest_draft.write_text(json.dumps(manifest), encoding="utf-8")
    keys = ("version", "game", "roles", "rules_revision", "pack_hash", "policy_hash")
    return {key: manifest[key] for key in keys} | {"files": list(map(str, files))}


def _model(player: Any) -> bytes:
    """A torch module is made into ONNX by torch, and a run of one holds it already."""
    return bytes(
        to_onnx(player).SerializeToString() if isinstance(player, Policy) else player.model
    )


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
        **games_and_vectors(policy, config, seats),
    }
