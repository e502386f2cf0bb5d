"""Every decision. An action names a thing, and the stage at hand says what is done with it.

There are 63 actions, so that the legal ones fit in one set of bits.
"""

from ot_envs.config.names import plain_key
from ot_envs.core import bits
from ot_envs.core.actions import ActionTable

from ..data.options import MAX_TEAM
from ..data.pack import ABILITIES, CHARACTERS, KINDS

KIND_LABELS = tuple(plain_key(kind) for kind in KINDS)
ABILITY_LABELS = tuple(plain_key(ability) for ability in ABILITIES)

ACTIONS = ActionTable()
PASS = ACTIONS.add("pass")
PRESS_ON = ACTIONS.add("press_on")
STOP = ACTIONS.add("stop")
DRAW_EXTRA = ACTIONS.add("draw_extra")
FOCUS = ACTIONS.add("focus_grenades")
GIVE_ARMOR = ACTIONS.add("give_armor")
GIVE_LIFE = ACTIONS.add("give_life")
TOKEN = ACTIONS.add("token", KIND_LABELS)
OTHER_COLOUR = ACTIONS.add("other_colour")
# Each team is counted from its fighter, in the order of its members' places.
FRIEND = ACTIONS.add("friend", range(MAX_TEAM))
ENEMY = ACTIONS.add("enemy", range(MAX_TEAM))
ABILITY = ACTIONS.add("ability", ABILITY_LABELS)
CHARACTER = ACTIONS.add("character", range(CHARACTERS))

MAY_PASS = bits.of([PASS])
