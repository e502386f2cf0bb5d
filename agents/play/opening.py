"""Starting a session: with a new deal, or from a record."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ot_envs import InputError
from ot_envs.config.models import parse
from ot_envs.engine.config import Config

from ..records.file import GameRecord, Sitting
from ..records.replay import RulesDifferError, config_of
from .seating import agents_for, people_for
from .session import Session

_SEEDS = 1_000_000  # short enough to read out


class Wishes(NamedTuple):
    """How a person wants the table. Whatever is None is as it was saved, or else the default."""

    seat: str | None = None
    agents: Mapping[str, str] = {}  # by seat
    agent: str | None = None  # of any other seat
    hint: str | None = None
    seed: int | None = None
    dice: str | None = None


def new_session(config: Config, wishes: Wishes) -> Session:
    return Session(config, _sitting(config, wishes, None), wishes.hint)


def resumed_session(record: GameRecord, path: Path, wishes: Wishes) -> Session:
    try:
        try:
            config = config_of(record)
        except InputError as error:
            raise RulesDifferError(record, 0, str(error)) from None
        return Session(config, _sitting(config, wishes, record.play), wishes.hint, record)
    except RulesDifferError as error:
        raise InputError(f"record {path} cannot be played on, as {error}") from None


def _sitting(config: Config, wishes: Wishes, saved: Sitting | None) -> Sitting:
    before = saved.agents if saved else None
    people = people_for(config, wishes.seat, wishes.agents, before)
    others = [seat for seat in config.seat_names if seat not in people]
    if (wishes.agent or wishes.agents) and not others:
        raise InputError(f"you have every seat of {config.name}; drop --agent, or see --hint")
    given = (dict.fromkeys(others, wishes.agent) if wishes.agent else {}) | dict(wishes.agents)
    values: dict[str, Any] = saved.model_dump() if saved else {"seed": secrets.randbelow(_SEEDS)}
    values |= {"agents": agents_for(config, others, given, before)}
    values |= {key: v for key in ("seed", "dice") if (v := getattr(wishes, key)) is not None}
    return parse(Sitting, values, "play")
