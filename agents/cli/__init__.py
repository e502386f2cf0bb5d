"""The `ot-envs` command."""

import sys

from ot_envs import InputError

from ..extras import MissingExtraError


def main() -> None:
    import typer

    from .commands import app

    try:
        code = app(args=sys.argv[1:] or ["--help"], prog_name="ot-envs", standalone_mode=False)
    except (InputError, MissingExtraError) as error:
        code = _refuse(str(error))
    except typer.Abort:
        code = 130
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer's usage errors have no public base class
            raise
        code = _refuse(f"{error.format_message()} See ot-envs --help.")
    sys.exit(code)


def _refuse(message: str) -> int:
    print("error:", *message.splitlines(), file=sys.stderr)
    return 2
