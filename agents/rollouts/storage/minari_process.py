"""The process that writes a dataset. It is run as a script, and imports nothing of ours.

HDF5 crashes the process that meets a full disk, so that must not be the user's. Being apart also
lets it close the dataset properly when the job is killed.

Standard input brings pickles: the draft's folder and the dataset's name, each episode, and then
None if the job finished. Standard output gets one line of JSON: the `name` that the dataset was
kept under, or an `error`.
"""

import json
import os
import pickle
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from minari.dataset.minari_dataset import parse_dataset_id
from minari.dataset.minari_storage import METADATA_FILE_NAME, MinariStorage
from minari.namespace import create_namespace, list_local_namespaces
from minari.storage import get_dataset_path


def main() -> None:
    draft, name = pickle.load(sys.stdin.buffer)
    # h5py writes some things as it frees them, and can only report that failure this way.
    sys.unraisablehook = lambda failure: _leave(draft, error=_cause(failure.exc_value))
    try:
        _leave(draft, name=_write(draft, name))
    except Exception as error:  # h5py raises several kinds for one cause
        _leave(draft, error=_cause(error))


def _leave(draft: Path, **answer: str | None) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    with suppress(BrokenPipeError):  # the job was killed
        print(json.dumps(answer), flush=True)
    os._exit(0)  # without HDF5's own clean-up, which is where it crashes


def _write(draft: Path, name: str) -> str | None:
    finished = False

    def episodes() -> Iterator[Any]:
        nonlocal finished
        with suppress(EOFError, pickle.UnpicklingError):
            while (episode := pickle.load(sys.stdin.buffer)) is not None:
                yield episode
            finished = True

    storage = MinariStorage.read(draft / "data")
    storage.update_episodes(episodes())
    if not storage.total_episodes:
        return None
    stem, _, version = name.rpartition("-")
    spares = (f"{stem}-{'new' if finished else 'partial'}-{n}-{version}" for n in count(1))
    names = chain([name] if finished else [], spares)
    return _publish(draft, next(each for each in names if not get_dataset_path(each).exists()))


def _publish(draft: Path, name: str) -> str:
    metadata = draft / "data" / METADATA_FILE_NAME
    metadata.write_text(json.dumps(json.loads(metadata.read_text()) | {"dataset_id": name}))
    if (namespace := parse_dataset_id(name)[0]) and namespace not in list_local_namespaces():
        create_namespace(namespace)
    draft.rename(get_dataset_path(name))
    return name


def _cause(error: BaseException | None) -> str:
    """The system's own words, where it gave any. HDF5 quotes them in a message of several lines."""
    text = " ".join(str(error).split())
    if quoted := re.search(r"errno = (\d+)", text):
        return os.strerror(int(quoted[1]))
    return getattr(error, "strerror", None) or text


if __name__ == "__main__":
    main()
