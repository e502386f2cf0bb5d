"""Taking a trained player elsewhere: the whole opponent as WebAssembly, or its network as ONNX."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ot_envs import InputError, Player
from ot_envs.config.files import PathLike, expanded

from ..ecosystem.extras import explaining_extras
from ..networks.player import NetworkPlayer
from ..players.loading import load
from ..players.pretrained import PretrainedPlayer
from ..reporting.report import Report
from .wasm_export import Setups, write_wasm

Exported = NetworkPlayer | PathLike


def export(
    policy: Exported | Mapping[str, Exported],
    out: PathLike,
    *,
    game: str | None = None,
    seat: str | None = None,
    setups: Setups | None = None,
    **options: Any,
) -> Path:
    """Write a trained player for use without Python. Files that are already there are replaced.

    A .wasm file holds the rules, the observation, the network and its levels. NAME.mjs, NAME.d.mts
    and NAME.wasm.manifest.json go beside it. An .onnx file holds the network alone, and
    NAME.manifest.json goes beside it. Both are for the options and the pack that the policy learnt.

    Args:
        policy: A policy, the path of a policy file or of a run's folder, or "pretrained". For
            .onnx, also a player from `from_torch`. For .wasm, also one for each seat, by name.
        out: The .wasm or .onnx file to write.
        game: The game that it is to play. By default, the one that it learnt.
        seat: The only seat that it is to play. For .onnx, "pretrained" needs it where roles differ.
        setups: For .wasm: several set-ups for the host to choose from, each a name and its options.
        **options: Other options, or another `pack`.

    Returns:
        The path of the .wasm or .onnx file.

    Example:
        >>> ot_agents.export("pretrained", "hvt.onnx", game="hvt-duel", seat="hvt").name
        'hvt.onnx'
    """
    write_export(policy, out, game, seat, setups, options, force=True)
    return expanded(out)


def write_export(
    policy: Exported | Mapping[str, Exported],
    out: PathLike,
    game: str | None,
    seat: str | None,
    setups: Setups | None,
    options: Mapping[str, Any],
    *,
    force: bool,
    others: Mapping[str, Exported] | None = None,
) -> Report:
    """`others` are the policies of seats that `policy` is not to play."""
    path = expanded(out)
    if (suffix := path.suffix.lower()) not in (".wasm", ".onnx"):
        raise InputError(f"the export's name must end in .wasm or .onnx, not {str(out)!r}")
    with explaining_extras():
        if suffix == ".wasm":
            own = policy.items() if isinstance(policy, Mapping) else [(seat, policy)]
            players = {name: _trained(each) for name, each in (*own, *(others or {}).items())}
            return write_wasm(players, path, game, setups, options, force=force)
        if setups or others or isinstance(policy, Mapping):
            raise InputError("an .onnx file holds one policy and one set-up; a .wasm holds several")
        from .onnx_export import write_onnx

        return write_onnx(_trained(policy, game, seat), path, game, seat, options, force=force)


def _trained(policy: Exported, game: str | None = None, seat: str | None = None) -> Player:
    trained = NetworkPlayer, PretrainedPlayer
    player = policy if isinstance(policy, trained) else load(policy, game, game and seat)
    if not isinstance(player, trained):
        raise InputError(f"only a trained policy can be exported, not {str(policy)!r}")
    return player
