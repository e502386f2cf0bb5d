"""One episode of a finished rollout, as a record. Results keep no moves, so it is played again."""

import json
from pathlib import Path

from ot_envs import Game, InputError
from ot_envs.config.files import read_text, reading_no_files
from ot_envs.engine.config import configure, read_options

from ..players.identity import identity_of
from ..players.loading import runs_no_code, seat_players
from ..records.file import GameRecord
from ..records.replay import record_of
from .jobs import episode_of
from .storage.names import JOB_FILE, stored_spans

_BY_HAND = "run the rollout's command again with --episode N --record FILE, and replay that"


def episode_record(folder: Path, episode: int | None) -> GameRecord:
    if folder.suffix.lower() == ".json":
        raise InputError(f"{folder} is one game; drop --episode")
    if not (file := folder / JOB_FILE).is_file():
        raise InputError(f"{folder} is no folder of a rollout's results; {_BY_HAND}")
    if episode is None:
        raise InputError(f"{folder} holds a rollout; choose one of its games with --episode")
    if not any(episode in span for span in stored_spans(path.name for path in folder.iterdir())):
        raise InputError(f"{folder} has no episode {episode}; its files' names say which it has")
    try:
        job = json.loads(read_text(file, "job file"))
        names = {seat: str(agent["name"]) for seat, agent in job["agents"].items()}
        then = (
            job["rules_revision"],
            job["pack_hash"],
            list(map(identity_of, job["agents"].values())),
        )
        game, options, seed = job["game"], dict(job["options"]), job["seed"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{file} is not the job file of a rollout") from None
    if unknown := [name for name in names.values() if not runs_no_code(name)]:
        raise InputError(f"{folder} was played by {unknown[0]!r}; {_BY_HAND}")
    with reading_no_files("a job file"):
        read_options(game, options)
    config = configure(game, options)
    match, batch = episode_of(config, seat_players(config, names), episode, seed)[:2]
    now = (
        config.rules.revision,
        config.pack_hash,
        list(map(identity_of, match.heading["agents"].values())),
    )
    for what, old, new in zip(("rules revision", "pack", "player"), then, now, strict=True):
        if old != new:
            raise InputError(f"{folder} was made with another {what}; {_BY_HAND}")
    return record_of(Game(batch))
