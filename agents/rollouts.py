"""Headless play: many episodes for their results, or one for its story."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any, TextIO

from ot_envs import Game, InputError
from ot_envs.core.config import Config, configure
from ot_envs.core.files import PathLike, replacing
from ot_envs.core.players import Lineup, PlayerLike
from ot_envs.core.seeds import check_seed

from .episodes import Results, episode_batch, play_episodes, play_out
from .players import Agents, describe_player, seat_players
from .progress import progress_bar
from .scores import Report, stamp, tally

_PURPOSE = "rollout"


def rollout(
    game: str,
    agents: Agents = None,
    *,
    episodes: int = 10_000,
    seed: int = 0,
    out: PathLike | None = None,
    **options: Any,
) -> Report:
    """Play episodes and sum them up. `agents` is one player or `{seat: player}`.

    `out` gets one line of JSON for each episode.
    """
    config = configure(game, options)
    return play_match(config, seat_players(config, agents), episodes, seed, _PURPOSE, out)


def rerun(game: str, agents: Agents, episode: int, seed: int, **options: Any) -> Report:
    """One episode of a rollout again, with its log."""
    if not 0 <= episode < 2**62:
        raise InputError(f"an episode's number is a whole number from 0 up, not {episode}")
    config = configure(game, options)
    players = seat_players(config, agents)
    batch = episode_batch(config, seed, _PURPOSE, episode, 1, log=True)
    (result,) = _rows(config, play_out(batch, _lineup(config, players)))
    return _heading(config, players, seed) | result | {"log": Game(batch).log()}


def play_match(
    config: Config,
    players: Mapping[str, PlayerLike],
    episodes: int,
    seed: int,
    purpose: str,
    out: PathLike | None = None,
) -> Report:
    if not isinstance(episodes, int) or episodes < 1:
        raise InputError(f"episodes is a whole number from 1 up, not {episodes!r}")
    seed, lineup = check_seed(seed), _lineup(config, players)
    with ExitStack() as stack:
        chunks = play_episodes(config, lineup, episodes, seed, purpose)
        if out is not None:
            if not str(out).lower().endswith(".jsonl"):
                raise InputError(f"the results file's name must end in .jsonl, not {str(out)!r}")
            draft = stack.enter_context(replacing(out))
            chunks = _written(chunks, config, stack.enter_context(draft.open("w")))
        play_out(episode_batch(config, seed, "warm-up", 0, 1), _lineup(config, {}))  # may compile
        start = time.perf_counter()
        totals = tally(config, _shown(chunks, episodes))
        rate = totals["decisions"] / (time.perf_counter() - start)
    return _heading(config, players, seed) | totals | {"decisions_per_second": rate}


def _lineup(config: Config, players: Mapping[str, PlayerLike]) -> Lineup:
    return Lineup(config, range(len(config.seats)), players)


def _heading(config: Config, players: Mapping[str, PlayerLike], seed: int) -> Report:
    agents = {seat: describe_player(player) for seat, player in players.items()}
    return stamp(config) | {"seed": seed, "agents": agents}


def _shown(chunks: Iterable[Results], episodes: int) -> Iterator[Results]:
    with progress_bar("playing", episodes) as advance:
        for chunk in chunks:
            yield chunk
            advance(len(chunk.episodes))


def _written(chunks: Iterable[Results], config: Config, file: TextIO) -> Iterator[Results]:
    for chunk in chunks:
        file.writelines(json.dumps(row) + "\n" for row in _rows(config, chunk))
        yield chunk


def _rows(config: Config, chunk: Results) -> Iterator[Report]:
    columns = chunk.episodes, chunk.returns, chunk.decisions, chunk.forfeited
    for episode, returns, decisions, forfeited in zip(*(c.tolist() for c in columns), strict=True):
        yield {
            "episode": episode,
            "returns": dict(zip(config.seat_names, returns, strict=True)),
            "decisions": decisions,
            "illegal_actions": int(forfeited),
        }
