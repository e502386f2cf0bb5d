"""Every decision. A choice is made in steps: who, what, and then whom, which way or where."""

from collections.abc import Iterable

import numpy as np

from ot_envs.config.names import plain_key
from ot_envs.core.actions import ActionTable

from ..data import catalog
from .state import SIDE_SLOTS
from .terrain.board import DIRECTIONS, MAX_DOORS, PLACES

ACTIONS = ActionTable()


def _names(things: Iterable[str]) -> list[str]:
    return [plain_key(thing) for thing in things]


# What a second step asks for.
NOTHING, A_FOE, A_FRIEND, A_DIRECTION, A_DOOR = range(5)
_deeds: list[tuple[int, int, bool]] = []


def _deed(
    name: str,
    cost: int,
    needs: int = NOTHING,
    kinds: Iterable[str] | None = None,
    *,
    quiet: bool = False,
) -> int:
    """Something to do in an activation. Unless it is quiet, it shows where a Stealthed unit is."""
    verb = ACTIONS.add(name, kinds)
    _deeds.extend([(cost, needs, quiet)] * (len(ACTIONS) - verb))
    return verb


END = _deed("end_activation", 0, quiet=True)
MOVE = _deed("move", 1, quiet=True)
SPRINT = _deed("sprint", 2, quiet=True)
RESUME = _deed("resume_move", 0, quiet=True)
ESCORT = _deed("escort", 1)
STAND_UP = _deed("stand_up", 1, quiet=True)
BREAK_FREE = _deed("break_free", 0)
CLIMB = _deed("climb", 1, A_DIRECTION)
SHOOT = _deed("shoot", 1, A_FOE, catalog.HAND_NAMES)
DESPERATION = _deed("desperation_fire", 2, A_FOE, catalog.HAND_NAMES)
FIGHT = _deed("fight", 1, A_FOE)
OVERWATCH = _deed("overwatch", 2, A_DIRECTION, quiet=True)
WATCH_BREACH = _deed("watch_breaches", 2, quiet=True)
STEADY_AIM = _deed("steady_aim", 2, quiet=True)
CLEAR_JAM = _deed("clear_jam", 1, NOTHING, catalog.HAND_NAMES, quiet=True)
THROW = _deed("throw", 1, NOTHING, _names(catalog.ITEMS[: catalog.THROWABLE_COUNT]))
AIR_STRIKE = _deed("call_air_support", 1, A_FOE)
HIDE = _deed("hide", 1)
VANISH = _deed("phantom", 1)
SEARCH = _deed("search", 1, quiet=True)
SHINE = _deed("aim_flashlight", 0, A_DIRECTION)
SPOT_WEAKNESS = _deed("spot_weakness", 1, A_FOE)
CALL_TARGET = _deed("call_target", 1, A_FOE)
READ_ROOM = _deed("read_the_room", 1, quiet=True)
STABILIZE = _deed("field_stabilize", 1, A_FRIEND)
IMPROVISE = _deed("improvise_kit", 1, quiet=True)
ASSIST = _deed("assist", 1, A_FRIEND)
BOOST = _deed("lead_or_spot", 0, A_FRIEND)
STIM = _deed("inject_stim", 1, A_FRIEND)
ORDER = _deed("weight_of_command", 0, A_FRIEND)
LAUNCH = _deed("deploy_drone", 1)
COMMAND = _deed("command", 1)
RAISE_ALARM = _deed("raise_alarm", 1)
FORCE = _deed("force", 1, A_DIRECTION)
BLOW = _deed("use_breaching_charges", 1, A_DIRECTION)
OVERRIDE_DOOR = _deed("override_door", 1, A_DOOR)
OVERRIDE_MACHINE = _deed("override_machine", 1, A_FOE)
OVERRIDE_TERMINAL = _deed("override_terminal", 1)
INTERACT = _deed("interact_by", 1, NOTHING, ("tact", "opint"))
DETONATE = _deed("detonate", 1, quiet=True)
SALVAGE = _deed("salvage", 1, NOTHING, ("weapon", "supplies"))
DEEDS = len(ACTIONS)
COSTS, NEEDS, QUIET = (np.array(column) for column in zip(*_deeds, strict=True))

# Second steps. Units are numbered by their place in their own side, from 0.
FOE = ACTIONS.add("foe", range(SIDE_SLOTS))
FRIEND = ACTIONS.add("friend", range(SIDE_SLOTS))
DIRECTION = ACTIONS.add("face", DIRECTIONS)
DOOR = ACTIONS.add("door", range(MAX_DOORS))
PLACE = ACTIONS.add("place", (f"{east:+}{south:+}" for east, south in PLACES))
ADVANCE = ACTIONS.add("advance", ("directly", "by_cover"))  # each stands for one of the places

PASS = ACTIONS.add("pass")
ACCEPT = ACTIONS.add("accept")  # spend Edge or Pressure, cancel a tick, return gear, roll for it
FIRE = ACTIONS.add("fire", catalog.HAND_NAMES)  # Return Fire or Overwatch
TAKE_COVER = ACTIONS.add("take_cover")
DUCK = ACTIONS.add("duck_down")
GO = ACTIONS.add("go", ("first", "last"))  # Priority and Rapid Deployment
FIRST, LAST = range(2)

ZONE = ACTIONS.add("zone", ("south", "north"))
SOUTH, NORTH = range(2)
SECTOR = ACTIONS.add("sector", ("west", "centre", "east"))
MOTIVATE = ACTIONS.add("motivation", _names(catalog.MOTIVATIONS))

RECRUIT = ACTIONS.add("recruit", _names(catalog.CLASSES))
SPECIALIZE = ACTIONS.add("specialization", range(catalog.SPECS_PER_CLASS))
WEAPON = ACTIONS.add("weapon", range(catalog.MAX_WEAPONS))
ARMOR = ACTIONS.add("armor", range(catalog.ARMOR_LEVELS))
ITEM = ACTIONS.add("take", _names(catalog.ITEMS))

OWE = ACTIONS.add("obligation", range(1, len(catalog.OBLIGATIONS) + 1))
DOWNTIME = ACTIONS.add("downtime", _names(catalog.DOWNTIMES))
REQUISITION = ACTIONS.add("requisition", _names(catalog.REQUISITIONS))
EVOLVE = ACTIONS.add("evolve", _names(catalog.EVOLUTIONS))
IMPROVE = ACTIONS.add("improve", _names(catalog.ATTRIBUTES))

VERB_OF = np.array(ACTIONS.verbs)
BLOCK_FOR = np.array([PASS, FOE, FRIEND, DIRECTION, DOOR])
