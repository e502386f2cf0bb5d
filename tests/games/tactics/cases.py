"""What the registry-wide suite needs to know about Operator Tactics."""

from pathlib import Path

import numpy as np

from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.data.options import CAMPAIGN
from ot_envs.games.tactics.rules.state import MAX_UNITS, SIDE_SLOTS
from ot_envs.games.tactics.rules.terrain import board
from tests.support import setup_of, state_of

OUTPOST = str(Path(__file__).with_name("outpost.txt"))

_SHARED = [
    {},
    {"scenario": "extraction", "visibility": "dark", "supply": "strained"},
    {"scenario": "elimination", "budget": "advanced", "squad": "full splice", "pressure": 2},
    {"scenario": "sabotage", "map": OUTPOST, "fixed_checks": "attribute"},
    {"scenario": "recovery", "supply": "critical", "budget": "solo", "squad": "fireteam"},
    {"scenario": "surveillance", "visibility": "dim", "budget": "standard"},
    {"scenario": "firefight", "visibility": "bright"},
]

# For each registered name: the defaults first, then settings that between them use every option.
OPTION_GRID = {
    "tactics": _SHARED,
    "tactics-campaign": _SHARED,
    "tactics-skirmish": [*_SHARED, {"squad": "hammer", "blue_squad": "build"}],
    "tactics-gm": _SHARED,
}

# The names in which some seat cannot see all of the state.
HIDDEN_INFORMATION = {"tactics-skirmish", "tactics-gm"}

_TASK = (
    "source waiting cell need bonus face attacker_face attribute direction hand manner radius "
    "cause kind terrain field mortal shielded granted one_purchase"
)
_REASONS = {
    "how the rules remember what comes next; the question shows what it is about": (
        "stack depth mission.decided mission.victor units.from_stealth "
        + " ".join(f"task.{field}" for field in _TASK.split())
    ),
    "shown for foes; for a side's own units they would tell what the other has found out": (
        "units.seen_at units.drift units.unseen units.glimpse units.unaccounted"
    ),
    "follows from the board": "choices came fields mission.charted mission.smoke",
    "follows from the unit's class and kit, or from what it has been seen to do": (
        "units.points units.items units.drone units.calling units.cleaned"
    ),
    "shown only where it counts: a lit beam, a patrol's post, an ability that the unit has": (
        "units.beam units.post units.spec_spent"
    ),
    "shown only where it counts: against the Enemy AI, or in a campaign": (
        "mission.trail units.distinguished units.hidden_for units.evolved_after"
    ),
}
UNOBSERVED = {field: reason for reason, fields in _REASONS.items() for field in fields.split()}

_SLOTS = np.arange(MAX_UNITS)


def _flags(sets):
    return (sets[:, None] >> _SLOTS & 1).astype(bool)


def check_states(states, setup):
    """The invariants, for an array of states at once."""
    units, present = states["units"], _flags(states["present"])
    cells = units["cell"]
    terrain = np.take_along_axis(states["board"]["terrain"], cells, axis=1)
    assert (terrain[present] < board.DOOR).all(), "a unit is in a wall"
    apart = np.sort(np.where(present, cells, -1 - _SLOTS), axis=1)
    assert np.diff(apart, axis=1).all(), "two units share a cell"
    assert ((units["fw"] >= 0) & (units["fw"] <= 3) & (units["mw"] >= 0) & (units["mw"] <= 2)).all()
    assert (units["actions"] >= 0).all()
    for name in ("fighters", "stealthed", "watching", "lit", "sensing", "ready"):
        assert not (states[name] & ~states["present"]).any(), name
    in_the_open = present & ~_flags(states["stealthed"])
    assert (units["seen_at"] == cells)[in_the_open].all()
    assert (states["mission"]["alert"] <= catalog.BLOWN).all()

    spent = np.where(_flags(states["operators"]), units["points"], 0)
    grants = setup.house.black_budget * states["campaign"]["job"] * (setup.mode == CAMPAIGN)
    assert (states["funds"] >= 0).all()
    for side in (spent[:, :SIDE_SLOTS], spent[:, SIDE_SLOTS:]):
        assert (side.sum(axis=1) <= setup.budget + grants).all(), "a squad is over its budget"


def check_sight(state):
    cells = [int(unit.cell) for unit in state.units if state.present >> unit.slot & 1]
    for a, b in zip(cells, reversed(cells), strict=True):
        assert board.sees(state.board, a, b) == board.sees(state.board, b, a)


def check_invariants(game):
    """Called at every position of random games."""
    check_states(game._batch.states, setup_of(game))
    if game._batch.episodes["moves"][0] % 25 == 0:
        check_sight(state_of(game))
