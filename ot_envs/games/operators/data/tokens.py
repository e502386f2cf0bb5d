"""How tokens are numbered, and what each kind does ("Gear tokens").

The starting tokens and the hostages are numbered by their kind. After them comes each character's
gear, which is how a token keeps its colour (ruling 3).
"""

import numpy as np

from .pack import BOARD_GEAR, CHARACTERS, COMBATS, KINDS, MAX_HOSTAGES, STARTING_TOKENS

FIRST_GEAR = len(KINDS)
ALL_GEAR = CHARACTERS * BOARD_GEAR
TOKENS = FIRST_GEAR + ALL_GEAR
MAX_BAG = STARTING_TOKENS + ALL_GEAR + COMBATS * MAX_HOSTAGES

# What a token's value adds to. The first four are damage. Armor absorbs all but PIERCING, a BLAST
# hits the whole enemy team, and a FLASH has a value only under a card that gives it one.
EFFECTS = 8
PIERCING, SHOT, BLAST, FLASH, ARMOR, LIFE, MONEY, NOTHING = range(EFFECTS)

_PRINTED = {
    "knife": (PIERCING, 1), "bullet": (SHOT, 2), "3-bullet": (SHOT, 3),
    "grenade": (BLAST, 1), "flash-bang": (FLASH, 0),
    "helmet": (ARMOR, 1), "bulletproof vest": (ARMOR, 2), "assault shield": (ARMOR, 3),
    "pills": (LIFE, 1), "health pack": (LIFE, 2),
    "money 1": (MONEY, 1), "money 2": (MONEY, 2), "money 3": (MONEY, 3), "money 4": (MONEY, 4),
    "hostage": (NOTHING, 0),
}  # fmt: skip
EFFECT, VALUE = np.array([_PRINTED[kind] for kind in KINDS]).T.copy()  # by kind
