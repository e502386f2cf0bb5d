"""The things that the rules know by name, and their numbers."""

from typing import Literal, get_args

import numpy as np

ATTRIBUTES = ("SHOOT", "FIGHT", "TACT", "OPINT", "GUTS")
SHOOT, FIGHT, TACT, OPINT, GUTS = range(len(ATTRIBUTES))
GOOD, ORDINARY, BAD = 2, 4, 5

# A unit's kind: a class (§5), an NPC tier (§20) or a machine.
CLASSES = ("Commando", "Marksman", "Infiltrator", "Breacher", "Medic", "Tech Specialist")
TIERS = ("Hostile Asset", "Grunt", "Elite Standard", "Elite Hardened", "HVT")
MACHINES = ("Drone", "Turret", "Camera")
KINDS = CLASSES + TIERS + MACHINES
(
    COMMANDO, MARKSMAN, INFILTRATOR, BREACHER, MEDIC, TECH,
    ASSET, GRUNT, ELITE, HARDENED, HVT,
    DRONE, TURRET, CAMERA,
) = range(len(KINDS))  # fmt: skip
CLASS_COUNT = len(CLASSES)
ROLES = ("Combat", "Recon", "Support")
ROLE_OF = np.array([0, 1, 1, 0, 2, 2])

SPECS_PER_CLASS = 4
SPECIALIZATIONS = (
    "Breach & Clear", "Heavy Weapons", "Assault Leader", "Last Line",
    "Counter-Sniper", "Designated Marksman", "Spotter", "Long Watch",
    "Close Cuts", "Cat Walk", "Electronic Ghost", "Ex-Filtration",
    "Wall Breaker", "Door Kicker", "Overwatch Fire", "Armored Hull",
    "Battle Chemist", "Trauma Surgeon", "Calm Under Fire", "Preserve Life",
    "Drone Operator", "Netrunner", "Counter-Intelligence", "EMP Discipline",
)  # fmt: skip
(
    BREACH_AND_CLEAR, HEAVY_WEAPONS, ASSAULT_LEADER, LAST_LINE,
    COUNTER_SNIPER, DESIGNATED_MARKSMAN, SPOTTER, LONG_WATCH,
    CLOSE_CUTS, CAT_WALK, ELECTRONIC_GHOST, EX_FILTRATION,
    WALL_BREAKER, DOOR_KICKER, OVERWATCH_FIRE, ARMORED_HULL,
    BATTLE_CHEMIST, TRAUMA_SURGEON, CALM_UNDER_FIRE, PRESERVE_LIFE,
    DRONE_OPERATOR, NETRUNNER, COUNTER_INTELLIGENCE, EMP_DISCIPLINE,
) = range(len(SPECIALIZATIONS))  # fmt: skip

# The first four can be thrown.
ITEMS = (
    "Frag Grenade", "Smoke Grenade", "Smoke Charges", "EMP Device",
    "Night Vision Goggles", "Flashlight", "Medkit", "Breaching Charges",
    "Signal Relay", "Sensor Array", "Reinforced Armor Plating",
    "Recon Probe", "Signal Booster", "Hardened Tablet", "Breaching Tools", "Pharmacology Kit",
    "Melee Weapon", "Gene-Forged",
)  # fmt: skip
(
    FRAG, SMOKE_GRENADE, SMOKE_CHARGES, EMP,
    GOGGLES, FLASHLIGHT, MEDKIT, BREACHING_CHARGES,
    SIGNAL_RELAY, SENSOR_ARRAY, PLATING,
    RECON_PROBE, SIGNAL_BOOSTER, TABLET, BREACHING_TOOLS, PHARMACOLOGY_KIT,
    MELEE_WEAPON, GENE_FORGED,
) = range(len(ITEMS))  # fmt: skip
ITEM_COUNT, THROWABLE_COUNT, GEAR_SLOTS = len(ITEMS), 4, 4
THROWABLES = (1 << THROWABLE_COUNT) - 1
CONSUMABLES = THROWABLES | 1 << MEDKIT | 1 << BREACHING_CHARGES
ELECTRONICS = sum(
    1 << item
    for item in (
        GOGGLES,
        FLASHLIGHT,
        SIGNAL_RELAY,
        SENSOR_ARRAY,
        RECON_PROBE,
        SIGNAL_BOOSTER,
        TABLET,
    )
)

HAND_NAMES = ("primary", "sidearm")
PRIMARY, SIDEARM = HANDS = range(len(HAND_NAMES))
MAX_WEAPONS = 12
ARMOR_LEVELS = 4
BANDS = ("short", "medium", "long", "extreme")
SHORT_RANGE, MEDIUM_RANGE, LONG_RANGE, EXTREME_RANGE = BAND_ENDS = 6, 18, 30, 60
BLAST_RADIUS = 3
PROPERTIES = ("silent", "heavy", "suppressive", "rapid", "scatter")

Scenario = Literal["extraction", "elimination", "recovery", "sabotage", "surveillance", "firefight"]
SCENARIOS: tuple[str, ...] = get_args(Scenario)
EXTRACTION, ELIMINATION, RECOVERY, SABOTAGE, SURVEILLANCE, FIREFIGHT = range(len(SCENARIOS))

Visibility = Literal["normal", "dim", "dark", "bright"]
VISIBILITIES: tuple[str, ...] = get_args(Visibility)
NORMAL, DIM, DARK, BRIGHT = range(len(VISIBILITIES))

SupplyState = Literal["operational", "strained", "critical"]
SUPPLY_STATES: tuple[str, ...] = get_args(SupplyState)
OPERATIONAL, STRAINED, CRITICAL = range(len(SUPPLY_STATES))

ALERTS = ("Cold", "Tense", "Elevated", "Hot", "Blown")
COLD, TENSE, ELEVATED, HOT, BLOWN = range(len(ALERTS))
CAUSES = ("gunfire", "the alarm", "a body", "a wounded HVT", "a missing guard", "a failed check-in")
GUNFIRE, ALARM, BODY, WOUNDED_HVT, MISSING_GUARD, CHECK_IN = range(len(CAUSES))

MOTIVATIONS = ("True Believer", "Zealot", "Professional", "Paid", "Coerced")
MOTIVATION_COUNT = len(MOTIVATIONS)
SURRENDERS = ("never", "alone", "wounded", "always")
NEVER, WHEN_ALONE, WHEN_WOUNDED, ALWAYS = range(len(SURRENDERS))

# What the Enemy AI may do beyond §28's list, if the pack has drilled an NPC in it.
DRILLS = ("hold", "overwatch", "throw", "charge", "spot", "burst", "light")
HOLDS, WATCHES, THROWS, CHARGES, SPOTS, BURSTS, LIGHTS = range(len(DRILLS))

HAPPENINGS = ("quiet", "patrol", "fouling", "lull", "barrage")
QUIET, PATROL, FOULING, LULL, BARRAGE = range(len(HAPPENINGS))

JOBS = 3
OBLIGATIONS = (
    "patron's debt", "old wound", "unfriendly faction", "borrowed gear", "side job", "clean slate",
)  # fmt: skip
DEBT, OLD_WOUND, UNFRIENDLY, BORROWED_GEAR, SIDE_JOB, CLEAN_SLATE = range(len(OBLIGATIONS))

DOWNTIMES = ("Rest", "Train", "Acquire", "Intel", "Recover", "Lay Low")
REST, TRAIN, ACQUIRE, INTEL, RECOVER, LAY_LOW = range(len(DOWNTIMES))

# Silver, Gold and Platinum.
REQUISITIONS = (
    "Extra Edge", "Resupply Drop", "Pre-Op Intel",
    "Close Air Support", "Hardened Transport", "Black Budget Gear",
    "Ghost Protocol", "Command Override", "Extraction Guarantee",
)  # fmt: skip
(
    EXTRA_EDGE, RESUPPLY_DROP, PRE_OP_INTEL,
    AIR_SUPPORT, HARDENED_TRANSPORT, BLACK_BUDGET,
    GHOST_PROTOCOL, COMMAND_OVERRIDE, EXTRACTION_GUARANTEE,
) = range(len(REQUISITIONS))  # fmt: skip
SILVER, GOLD, PLATINUM = 1, 2, 3

EVOLUTIONS = (
    "Last Operator Standing", "Hard to Kill", "Phantom",
    "Weight of Command", "Nothing Left to Lose",
)  # fmt: skip
LAST_STANDING, HARD_TO_KILL, PHANTOM, WEIGHT_OF_COMMAND, NOTHING_TO_LOSE = range(len(EVOLUTIONS))
