"""The names of the files in a folder of results, which can be read without Parquet."""

import re
from collections.abc import Iterable

JOB_FILE = "_job.json"  # Parquet readers pass over names that start with _ or a dot
_NAME = re.compile(r"episodes-(\d+)-(\d+)\.parquet")


def file_name(span: range) -> str:
    return f"episodes-{span.start:012}-{span.stop - 1:012}.parquet"


def stored_spans(names: Iterable[str]) -> list[range]:
    """The episodes that these files hold, in order."""
    spans = (range(int(n[1]), int(n[2]) + 1) for n in filter(None, map(_NAME.fullmatch, names)))
    return sorted(spans, key=lambda span: span.start)
