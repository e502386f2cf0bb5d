"""What every job returns. It is apart from `scores`, so that `--help` need not load the engine."""

from typing import Any

Report = dict[str, Any]  # as JSON holds it
