"""Whatever is public and bears on play is observed.

Each field of the state is changed, in real positions, to a value that it has in another. Each
side's observation or planes must change too, or the game's cases.py lists it in `UNOBSERVED`.
"""

from collections import defaultdict

import numpy as np
import pytest

import ot_envs
from tests.suite.games import NAMES, cases, option_grid, rulebook

GAMES, POSITIONS = 8, 96  # for each row of the option grid
# An array's entries are tried one by one, or one's own units would stand for the foe's. A rare
# entry may never be in sight when it changes, so not every one has to show.
SHARE_OF_ENTRIES = 0.75
ENGINE_FIELDS = {"to_move", "winner"}  # the mask and the reward show them


def fields(dtype, path=()):
    for name in dtype.names:
        base = dtype[name].base
        yield from fields(base, (*path, name)) if base.names else [(*path, name)]


def entries(states, path):
    """Views of a field: one for each entry of the outer array of records, if it is in one."""
    outer = states[path[0]]
    parts = [outer[:, i] for i in range(outer.shape[1])] if outer.ndim > 1 and path[1:] else [outer]
    for name in path[1:]:
        parts = [part[name] for part in parts]
    return parts


def positions(name, options):
    games, rng = ot_envs.new_games(name, GAMES, seed=0, **options), np.random.default_rng(0)
    seen = []
    while len(games := games.take(~games.is_over)):
        seen.append(games.take(range(len(games))))
        slips = rng.random(len(games)) < 0.2
        games.apply(np.where(slips, games.ask("random"), games.ask("scripted")))
    # The opening is short, and has decisions of its own.
    steps = [*rng.integers(12, size=POSITIONS // 4), *rng.integers(len(seen), size=POSITIONS)]
    some = (seen[min(step, len(seen) - 1)] for step in steps)
    return ot_envs.Games.of(games[int(rng.integers(len(games)))] for games in some)


def view(games, seat):
    seen = games.observe(seat)["observation"].tobytes()
    return seen, games.planes(seat).tobytes() if games.config.planes else b""


def another_value(values):
    """For each position, the field's next different value; None if it has only one."""
    _, first, which = np.unique(values, return_index=True, return_inverse=True, axis=0)
    return values[first[(which.ravel() + 1) % len(first)]] if len(first) > 1 else None


def shows(games, seat, before, entry, values):
    kept, entry[...] = entry.copy(), values
    try:
        return view(games, seat) != before
    except IndexError:  # no game reaches this position, but the field was read
        return True
    finally:
        entry[...] = kept


def unobserved(book, paths):
    shown = defaultdict(dict)  # by field and side, then by entry
    for name in (name for name in NAMES if rulebook(name) == book):
        for options in option_grid(name):
            games = positions(name, options)
            for side, seat in {seat.side: seat.name for seat in games.config.seats}.items():
                before = view(games, seat)
                for path in paths:
                    for i, entry in enumerate(entries(games._batch.states, path)):
                        if shown[path, side].get(i) or (values := another_value(entry)) is None:
                            continue
                        shown[path, side][i] = shows(games, seat, before, entry, values)
    for path in paths:
        if not any(shown[path, side] for side in (0, 1)):  # these games never changed it
            for i, entry in enumerate(entries(games._batch.states, path)[:1]):
                shown[path, side][i] = shows(games, seat, before, entry, entry == 0)
    return sorted(
        f"{'.'.join(path)}: side {side} saw entries {[i for i in tried if tried[i]]} of {[*tried]}"
        for (path, side), tried in shown.items()
        if sum(tried.values()) < SHARE_OF_ENTRIES * len(tried)
    )


@pytest.mark.parametrize("book", dict.fromkeys(map(rulebook, NAMES)))
def test_each_field_is_observed_or_has_a_reason_not_to_be(book):
    excused = getattr(cases(book), "UNOBSERVED", None)
    assert excused is not None, f"tests/games/{book}/cases.py has no UNOBSERVED"
    paths = list(fields(ot_envs.new_games(book, 1).states.dtype))
    prefixes = {path: {".".join(path[: n + 1]) for n in range(len(path))} for path in paths}
    assert set(excused) <= set().union(*prefixes.values()), "an exception names no field"
    public = [path for path in paths if prefixes[path].isdisjoint({*excused, *ENGINE_FIELDS})]
    missing = unobserved(book, public)
    assert not missing, "\n".join(missing)
