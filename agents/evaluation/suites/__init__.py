"""Suites: fixed tasks on which players' scores can be set side by side."""

from pathlib import Path

SUITES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
