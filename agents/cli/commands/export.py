"""`ot-envs export`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ot_envs import InputError

from .. import output
from ..arguments import AsJson, Force, Settings, read_agents, read_settings

Others = Annotated[
    list[str] | None,
    typer.Option("--agent", metavar="SEAT=POLICY", help="For .wasm: another seat's policy."),
]
SetupFlags = Annotated[
    list[str] | None,
    typer.Option(
        "--setup",
        metavar="NAME:KEY=VALUE",
        help="For .wasm: a set-up for the host to choose. Repeat a name for more of its options.",
    ),
]


def command(
    policy: Annotated[str, typer.Argument(help="A run's folder, a policy file, or pretrained.")],
    out: Annotated[Path, typer.Option(help="The .wasm or .onnx file to write.")],
    game: Annotated[str | None, typer.Option(help="The game that it is to play.")] = None,
    seat: Annotated[str | None, typer.Option(help="The only seat that it is to play.")] = None,
    agent: Others = None,
    setup: SetupFlags = None,
    settings: Settings = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write the whole opponent, rules included, as WebAssembly; or its network alone as ONNX."""
    from ...exports import write_export

    if bare := [flag for flag in agent or () if "=" not in flag]:
        raise InputError(f"here --agent takes SEAT=POLICY, not {bare[0]!r}")
    others, options = read_agents(agent, ()), read_settings(None, settings)
    setups = _read_setups(setup or ())
    written = write_export(policy, out, game, seat, setups, options, force=force, others=others)
    output.show(written, as_json, output.files)


def _read_setups(flags: Sequence[str]) -> dict[str, dict[str, Any]]:
    settings = defaultdict[str, list[str]](list)
    for flag in flags:
        name, _, setting = flag.partition(":")
        if not name.strip() or "=" in name or "=" not in setting:
            raise InputError(f"--setup takes NAME:KEY=VALUE, not {flag!r}")
        settings[name.strip()].append(setting)
    return {name: read_settings(None, own) for name, own in settings.items()}
