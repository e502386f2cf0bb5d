"""What the registry-wide suite needs to know about Operator Tactics."""

from pathlib import Path

from experiments import tactics_soak
from experiments.tactics_soak import check_sight, check_states
from tests.support import setup_of, state_of

OUTPOST = str(Path(__file__).with_name("outpost.txt"))

# The soak's settings, with sabotage on a drawn map.
OPTION_GRID = {
    name: [row | {"map": OUTPOST} if row.get("scenario") == "sabotage" else row for row in rows]
    for name, rows in tactics_soak.OPTION_GRID.items()
}

# The names in which some seat cannot see all of the state.
HIDDEN_INFORMATION = {"tactics-skirmish", "tactics-gm"}

_TASK = (
    "source waiting cell start need bonus face attacker_face attribute direction hand manner "
    "radius cause kind terrain field mortal shielded granted one_purchase patrols"
)
_REASONS = {
    "how the rules remember what comes next; the question shows what it is about": (
        "stack depth mission.decided mission.victor units.from_stealth "
        + " ".join(f"task.{field}" for field in _TASK.split())
    ),
    "shown for foes; for a side's own units they would tell what the other has found out": (
        "units.seen_at units.drift units.unseen units.glimpse units.unaccounted"
    ),
    "shown by what it takes from the rounds that are left": "mission.alarm_turn",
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


def check_invariants(game):
    """Called at every position of random games."""
    check_states(game._batch.states, setup_of(game))
    if game._batch.episodes["moves"][0] % 25 == 0:
        check_sight(state_of(game))
