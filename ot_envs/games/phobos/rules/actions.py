"""Every decision. Units, cells and kinds of OPFOR are numbered in the pack's order, from 0."""

from ot_envs.core.actions import ActionTable

from ..data.pack import MAX_CELLS, MAX_OPFOR, MAX_UNITS, SPECIAL_ACTIONS
from ..data.vocabulary import SCATTER, VERBS

ACTIONS = ActionTable()
_UNITS = range(MAX_UNITS)
_OPFOR = (f"{kind}_{side}" for kind in range(MAX_OPFOR) for side in ("effective", "crashed"))

PROCEED = ACTIONS.add("proceed")  # take none of what is on offer, or no more of it
BUY_OP = ACTIONS.add("buy_op")
SKIP_CARD = ACTIONS.add("skip_card")
LIFT_TAZ = ACTIONS.add("lift_taz")
CANCEL = ACTIONS.add("cancel_burnout")
RESOLVE = ACTIONS.add("resolve_mission")
SPECIAL = ACTIONS.add("special", SPECIAL_ACTIONS)
CHOOSE = ACTIONS.add("choose", VERBS[:SCATTER])  # the option that starts with this effect
HIT = ACTIONS.add("hit", _OPFOR)
RECRUIT = ACTIONS.add("recruit", _UNITS)
RECRUIT_BACK = ACTIONS.add("recruit_back", _UNITS)
UNIT = ACTIONS.add("unit", _UNITS)  # to hit, lose, repair, flip, spend or break off with
CELL = ACTIONS.add("cell", range(MAX_CELLS))  # to move to, start in or give back
CHOOSE_SCATTER = ACTIONS.add("choose_scatter")  # apart, as released actions keep their numbers
