"""What is drawn, and what the log says. The keys in braces are those of `text.names`."""

from ot_envs.core.events import EventTable
from ot_envs.core.jit import inlined
from ot_envs.core.records import wide

from .state import STATUSES

DECKS = ("scenario", "target", "operator", "challenge", "team")
SCENARIO_DECK, TARGET_DECK, OPERATOR_DECK, CHALLENGE_DECK, TEAM = range(len(DECKS))

# A status alone would not say whether the roll brought it about.
CHANGES = tuple(f"{'still' if new == old else 'now'} {new}" for old in STATUSES for new in STATUSES)
SHOTS = ("a miss", "a hit")

EVENTS = EventTable()
BRIEFED = EVENTS.add("Scenario: {card:scenario}.")
JOINED = EVENTS.add("{who:team} joins the team ({archetype:archetype}).")
TARGETED = EVENTS.add("Target: {card:target}, {hp} HP.")
DREW = EVENTS.add("The HVT player draws {card:challenge}.")
LINED_UP = EVENTS.add("The HVT player puts {card:challenge} in place {place}.")
REVEALED = EVENTS.add("Challenge {place}: {card:challenge}.")
VARIED = EVENTS.add("Variable {number}, {threshold}+.")
TREATED = EVENTS.add("{medic:team} treats {who:team}, needs {need}+ and rolls {face}: {to:change}.")
DEPLOYED = EVENTS.add(
    "{who:team} deploys, needs {need}+ and rolls {face}: {result:outcome}, {to:change}."
)
CONFRONTED = EVENTS.add("The target rolls {face} and fights with {attack:attack}, {need}+.")
TURN_BEGAN = EVENTS.add("Turn {turn} of the confrontation.")
STRUCK = EVENTS.add("{who:team} attacks, needs {need}+ and rolls {face}: {hit:shot}, {hp} HP left.")
RECOVERING = EVENTS.add("{who:team} tries to recover, needs {need}+ and rolls {face}: {to:change}.")
FIRED = EVENTS.add(
    "The target fires at {who:team}, needs {need}+ and rolls {face}: {hit:shot}, {to:change}."
)
TARGET_DOWN = EVENTS.add("The target is down. The operators win.")
TEAM_LOST = EVENTS.add("Every operator is KIA. The mission fails.")
TIME_UP = EVENTS.add("The target outlasts the third turn. The mission fails.")
EVENTS.name_after(globals())


@inlined
def change(old: int, new: int) -> int:
    """The entry of `CHANGES` for an operator's status before and after a roll."""
    return old * len(STATUSES) + new


@inlined
def shot(hit: bool) -> int:
    """The entry of `SHOTS`."""
    return wide(hit)
