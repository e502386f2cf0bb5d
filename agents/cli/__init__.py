"""The `ot-envs` command."""

import sys
from io import TextIOWrapper
from typing import Any

from ot_envs import InputError

from ..ecosystem.extras import MissingExtraError
from ..reporting.terminal import remark


def main() -> None:
    import typer

    from .app import app

    if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may have accents
    try:
        code = app(args=sys.argv[1:] or ["--help"], prog_name="ot-envs", standalone_mode=False)
    except (InputError, MissingExtraError) as error:
        code = _refuse(str(error))
    except typer.Abort:
        code = 130
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer's usage errors have no public base class
            raise
        code = _refuse(f"{error.format_message()} {_choices(getattr(error, 'ctx', None))}")
    sys.exit(code)


def _choices(context: Any) -> str:
    if context is None:
        return "See ot-envs --help."
    command = context.command
    names = getattr(command, "commands", None) or [
        flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")
    ]
    return f"`{context.command_path}` takes: {', '.join(names)}"


def _refuse(message: str) -> int:
    remark(" ".join(["error:", *message.split("\n")]))
    return 2
