"""The observation's layout. Whatever is unknown, hidden or absent is 0.

Positions are measured from the unit that the decision is about. A seat that is waiting, or that
is deciding for its whole side, measures from the objective.
"""

from typing import Annotated

from ot_envs.core.features import EntityKind, Means
from ot_envs.core.records import Array, Int16, Record

from ..data import catalog
from ..data.options import MODES
from ..data.pack import MAX_ROUNDS
from ..rules import actions
from ..rules.flow import stages
from ..rules.state import MAX_CONTACTS, MAX_OPERATORS, SIDE_SLOTS
from ..rules.terrain.board import DIRECTIONS, MAX_DOORS, PLACE_COUNT, PLACES, SIZE
from ..rules.terrain.paths import INCH

_QUESTIONS = [name.replace(" ", "_") for name in stages.NAMES[: stages.QUESTIONS]]
_ROLLS = [name.replace(" ", "_") for name in stages.NAMES[stages.QUESTIONS : stages.ROLLS]]
_PLACES = [f"{east:+}{south:+}" for east, south in PLACES]
_DEEDS = actions.ACTIONS.names[: actions.DEEDS]
_AXES, _SIDES = ("east", "south"), ("own", "other")
_WAY = 60  # inches


class UnitView(Record):
    present: Annotated[Int16, Means("is on the table or, between missions, on the roster")]
    east: Annotated[Int16, Means("inches east", SIZE, signed=True)]
    south: Annotated[Int16, Means("inches south", SIZE, signed=True)]
    fw: Annotated[Int16, Means("Flesh Wounds", 3)]
    mw: Annotated[Int16, Means("Mortal Wounds", 2)]
    ar: Annotated[Int16, Means("AR, with every modifier", 5)]
    shoot: Annotated[Int16, Means("faces that meet its SHOOT rating; 0 for a noncombatant", 5)]
    ready: Annotated[Int16, Means("has yet to activate in this round")]
    stealthed: Annotated[Int16, Means("is in Stealth")]
    watching: Annotated[Int16, Means("is on Overwatch")]
    hampered: Annotated[Int16, Means("1 each for Prone and Pinned", 2)]
    vital: Annotated[Int16, Means("is the HVT, the VIP or the objective's carrier")]
    involved: Annotated[
        Int16, Means("is the target, shooter or patient that the question is about")
    ]


class FriendView(Record):
    unit: UnitView
    way: Annotated[Int16, Means("inches of path to its goal", _WAY)]
    kind: Annotated[
        Array[Int16], len(catalog.CLASSES), Means("an operator's class", labels=catalog.CLASSES)
    ]


class FoeView(Record):
    unit: UnitView
    range: Annotated[Int16, Means("inches away", SIZE)]
    drift: Annotated[Int16, Means("inches that it may be from where it is shown", SIZE)]
    unaware: Annotated[Int16, Means("has not been alerted")]
    marked: Annotated[Int16, Means("has been marked by a Field Read")]
    in_sight: Annotated[Int16, Means("has a line of sight to the acting unit")]
    shelter: Annotated[Int16, Means("the acting unit's level of cover against it", 2)]
    hits: Annotated[
        Array[Int16], 2, Means("faces on which a shot at it hits", 6, labels=catalog.HAND_NAMES)
    ]


class WeaponView(Record):
    bands: Annotated[
        Array[Int16], len(catalog.BANDS), Means("fires in this band", labels=catalog.BANDS)
    ]
    silent: Annotated[Int16, Means("is Silent")]
    heavy: Annotated[Int16, Means("is Heavy")]
    stressed: Annotated[Int16, Means("is Stressed")]


class ActorView(Record):
    kind: Annotated[
        Array[Int16], len(catalog.KINDS), Means("its class or tier", labels=catalog.KINDS)
    ]
    specialization: Annotated[Array[Int16], catalog.SPECS_PER_CLASS, Means("of its class's four")]
    items: Annotated[Array[Int16], len(catalog.ITEMS), Means("carries it", labels=catalog.ITEMS)]
    weapons: Annotated[Array[WeaponView], 2]
    actions: Annotated[Int16, Means("actions left", 2)]
    lost: Annotated[Int16, Means("actions that its next activation loses", 2)]
    mobi: Annotated[Int16, Means("inches of a Move", 8)]
    stride: Annotated[Int16, Means("inches left of a split Move", 8)]
    edge: Annotated[Int16, Means("Edge tokens", 2)]
    pressure: Annotated[Int16, Means("Pressure tokens", 3)]
    xp: Annotated[Int16, Means("unspent XP", 6)]
    fw: Annotated[Int16, Means("Flesh Wounds", 3)]
    mw: Annotated[Int16, Means("Mortal Wounds", 2)]
    way: Annotated[Int16, Means("inches of path to its goal", _WAY)]
    in_cover: Annotated[Int16, Means("is in or next to cover")]
    elevated: Annotated[Int16, Means("is on a platform, roof or stairs")]
    contaminated: Annotated[Int16, Means("stands in contamination")]
    stealthed: Annotated[Int16, Means("is in Stealth")]


class MissionView(Record):
    scenario: Annotated[
        Array[Int16], len(catalog.SCENARIOS), Means("the objective", labels=catalog.SCENARIOS)
    ]
    attacker: Annotated[Int16, Means("this side has the objective, and deploys in the south")]
    rounds_left: Annotated[Int16, Means("rounds after this one", 12)]
    alert: Annotated[Int16, Means("the Alert level", catalog.BLOWN)]
    alarm: Annotated[Int16, Means("the alarm has been raised")]
    supply: Annotated[Int16, Means("0 Operational, 1 Strained, 2 Critical", 2)]
    secured: Annotated[Int16, Means("the objective is being carried")]
    charges_set: Annotated[Int16, Means("Demo Charges are in place")]
    overridden: Annotated[Int16, Means("the terminal is overridden")]
    held: Annotated[Int16, Means("End Phases in a row that the attacker held the zone", 2)]
    marks_needed: Annotated[Int16, Means("enemies still to be marked", 3)]
    lead: Annotated[Int16, Means("points eliminated, less points lost", 400, signed=True)]
    objective: Annotated[Array[Int16], 2, Means("inches east and south", SIZE, signed=True)]
    extraction: Annotated[Array[Int16], 2, Means("inches east and south", SIZE, signed=True)]
    contacts: Annotated[Int16, Means("contacts not yet identified", 3)]


class UnitDetail(Record):
    specialization: Annotated[Array[Int16], catalog.SPECS_PER_CLASS, Means("of its class's four")]
    shortest: Annotated[Int16, Means("inches from which its primary fires", catalog.LONG_RANGE)]
    longest: Annotated[
        Array[Int16],
        2,
        Means(
            "inches to which it fires; 0 if jammed",
            catalog.EXTREME_RANGE,
            labels=catalog.HAND_NAMES,
        ),
    ]
    properties: Annotated[
        Array[Int16],
        len(catalog.PROPERTIES),
        Means("its weapons that have it", 2, labels=catalog.PROPERTIES),
    ]
    stressed: Annotated[Int16, Means("its primary is Stressed")]
    frag: Annotated[Int16, Means("carries a Frag Grenade")]
    smoke: Annotated[Int16, Means("smoke that it carries", 2)]
    kit: Annotated[Int16, Means("has the means to Field Stabilize")]
    sensing: Annotated[Int16, Means("has a working Sensor Array")]
    items: Annotated[Int16, Means("items that it carries, all told", 8)]
    mobi: Annotated[Int16, Means("inches of a Move", 8)]
    edge: Annotated[Int16, Means("Edge tokens", 2)]
    can_react: Annotated[Int16, Means("has not spent this round's reaction, if it gets one")]
    lost: Annotated[Int16, Means("actions that its next activation loses", 2)]
    reserves: Annotated[
        Int16, Means("Pressure, bonuses in hand and once-a-mission abilities not yet spent", 4)
    ]
    arc: Annotated[
        Array[Int16],
        2,
        Means("the way its Overwatch faces; twice that if wide, 0 if on openings", 2, True, _AXES),
    ]
    shot_bonus: Annotated[Int16, Means("its own modifier to its next shot", 4, signed=True)]
    fight_bonus: Annotated[Int16, Means("its own modifier in its next Fight", 4, signed=True)]
    locked: Annotated[Int16, Means("has lost a Fight, and is held while in contact")]
    sustaining: Annotated[Int16, Means("End Phases that its Sustain has left", 2)]
    burdened: Annotated[Int16, Means("is Sustaining as it carries, escorts or sets charges")]
    called: Annotated[Int16, Means("is the mark of a Call Target")]


class FriendDetail(Record):
    npc: Annotated[Int16, Means("1 to 8, from Hostile Asset to HVT and then the machines", 8)]
    unit: UnitDetail


class FoeDetail(Record):
    kind: Annotated[
        Array[Int16], len(catalog.CLASSES), Means("an operator's class", labels=catalog.CLASSES)
    ]
    tier: Annotated[Int16, Means("1 to 5, from Hostile Asset to HVT", len(catalog.TIERS))]
    machine: Annotated[Int16, Means("1 Drone, 2 Turret, 3 Camera", len(catalog.MACHINES))]
    unit: UnitDetail


class CareerView(Record):
    evolution: Annotated[
        Array[Int16], len(catalog.EVOLUTIONS), Means("has it", labels=catalog.EVOLUTIONS)
    ]
    xp: Annotated[Int16, Means("unspent XP", 6)]
    distinguished: Annotated[Int16, Means("has met a trigger for an Evolution")]
    hidden_for: Annotated[Int16, Means("End Phases in a row that it has been in Stealth", 3)]
    old_wound: Annotated[Int16, Means("has a Mortal Wound that only a Medic or downtime heals")]


class ActivationView(Record):
    own: Annotated[Int16, Means("the active unit is a friend")]
    actions: Annotated[Int16, Means("actions left", 2)]
    attacks: Annotated[Int16, Means("actions spent on Shoot and Fight", 2)]
    stride: Annotated[Int16, Means("twelfths of an inch left of a split Move", 8 * INCH)]
    may_resume: Annotated[Int16, Means("has done something else since that Move")]
    acted: Annotated[Int16, Means("has spent an action")]
    moved: Annotated[Int16, Means("has moved")]
    has_shot: Annotated[Int16, Means("1 if it has shot, 2 if with a Heavy weapon", 2)]
    escorting: Annotated[Int16, Means("the VIP follows its steps")]
    first_through: Annotated[Int16, Means("1 if first through an opening, 2 if a breach", 2)]
    boosted: Annotated[Int16, Means("has used Assault Leader or Spotter")]
    turned_light: Annotated[Int16, Means("has aimed its flashlight")]
    struggled: Annotated[Int16, Means("has tried to break free")]
    stopped: Annotated[Int16, Means("has just gone Prone or been Pinned, which ends a move")]
    began_pinned: Annotated[Int16, Means("stops being Pinned when this activation ends")]


class RoundView(Record):
    first: Annotated[Int16, Means("this side goes first in the round")]
    up: Annotated[Int16, Means("this side activates next")]
    hurried: Annotated[
        Array[Int16], 2, Means("lost Priority: its first unit gets one action", labels=_SIDES)
    ]
    wave: Annotated[Int16, Means("0 Rapid Deployment's first, 1 everybody, 2 its last", 2)]
    threatened: Annotated[Int16, Means("the Threat Phase has begun")]
    noisy: Annotated[Int16, Means("gunfire has already raised Alert")]


class TermsView(Record):
    rounds_left: Annotated[Int16, Means("rounds after this one, also beyond 12", MAX_ROUNDS)]
    lockdown: Annotated[Int16, Means("rounds that an alarm now would leave", MAX_ROUNDS)]
    radios: Annotated[Int16, Means("every guard can raise the alarm")]
    clearance: Annotated[Int16, Means("inches within which an enemy stops work", 6)]
    sustained: Annotated[Int16, Means("carrying, escorting and setting charges are Sustaining")]


class ThreatView(Record):
    motivation: Annotated[
        Array[Int16], len(catalog.MOTIVATIONS), Means("the NPCs'", labels=catalog.MOTIVATIONS)
    ]
    comms_down: Annotated[Int16, Means("the next check-in will fail")]
    staged: Annotated[Int16, Means("reinforcements are waiting")]
    reserve: Annotated[Int16, Means("Threat Phases in which they can still arrive", 4)]
    unreported: Annotated[Int16, Means("bodies that have not raised Alert", 4)]
    missed_in: Annotated[Int16, Means("End Phases until a fallen guard is missed", 6)]


class CampaignView(Record):
    obligation: Annotated[
        Array[Int16], len(catalog.OBLIGATIONS), Means("the squad's", labels=catalog.OBLIGATIONS)
    ]
    hunted: Annotated[Int16, Means("kept the borrowed gear, and meets an extra Elite")]
    supply: Annotated[Int16, Means("the Supply State that the next briefing gives", 2)]
    failed: Annotated[
        Array[Int16], catalog.JOBS - 1, Means("the job was failed", labels=("1", "2"))
    ]
    intel: Annotated[Int16, Means("contacts that Intel removes from the next job", 3)]
    tier: Annotated[Int16, Means("that the last job earned: 1 Silver, 2 Gold, 3 Platinum", 3)]
    progress: Annotated[Int16, Means("the attacker has done enough for a partial success")]
    bloodied: Annotated[Int16, Means("the squad has taken a Mortal Wound, or worse")]
    hvt_hurt_by: Annotated[Int16, Means("units that have wounded the HVT", 2)]


class SpotView(Record):
    present: Annotated[Int16, Means("is there: a door that is still shut, a contact or the trail")]
    east: Annotated[Int16, Means("inches east", SIZE, signed=True)]
    south: Annotated[Int16, Means("inches south", SIZE, signed=True)]


class OfferView(Record):
    cost: Annotated[Int16, Means("a weapon's points, while one is being chosen", 100)]
    shortest: Annotated[Int16, Means("inches from which it fires", catalog.LONG_RANGE)]
    longest: Annotated[Int16, Means("inches to which it fires", catalog.EXTREME_RANGE)]
    properties: Annotated[
        Array[Int16], len(catalog.PROPERTIES), Means("has it", labels=catalog.PROPERTIES)
    ]


class Observation(Record):
    question: Annotated[
        Array[Int16], len(_QUESTIONS), Means("the decision at hand", labels=_QUESTIONS)
    ]
    deed: Annotated[
        Array[Int16], actions.DEEDS, Means("the action that needs a target", labels=_DEEDS)
    ]
    roll: Annotated[
        Array[Int16], len(_ROLLS), Means("the roll that Edge would reroll", labels=_ROLLS)
    ]
    roll_passed: Annotated[Int16, Means("that roll is a success as it stands")]
    roll_total: Annotated[Int16, Means("its face and modifier", 8, signed=True)]
    roll_needs: Annotated[Int16, Means("the face that it needs", 6)]
    mode: Annotated[Array[Int16], len(MODES), Means("how the game is played", labels=MODES)]
    visibility: Annotated[
        Array[Int16], len(catalog.VISIBILITIES), Means("the light", labels=catalog.VISIBILITIES)
    ]
    own_ratings: Annotated[Int16, Means("fixed_checks=attribute")]
    funds: Annotated[Int16, Means("points not yet spent", 1200)]
    job: Annotated[Int16, Means("jobs finished", 2)]
    heat: Annotated[Int16, Means("the campaign's Heat", 3)]
    requisition: Annotated[
        Array[Int16], len(catalog.REQUISITIONS), Means("in force", labels=catalog.REQUISITIONS)
    ]
    mission: MissionView
    actor: ActorView
    friends: Annotated[Array[FriendView], SIDE_SLOTS]
    foes: Annotated[Array[FoeView], SIDE_SLOTS]
    foes_towards: Annotated[
        Array[Int16], len(DIRECTIONS), Means("foes in that arc", 4, labels=DIRECTIONS)
    ]
    gain: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means("a legal place: how much nearer the goal it is", 7 * INCH, True, _PLACES),
    ]
    cover: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means(
            "a legal place: its cover from the nearest foe; -2 if contaminated", 2, True, _PLACES
        ),
    ]
    seen_by: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means("a legal place: foes that see it; negative if under Overwatch", 6, True, _PLACES),
    ]
    exposure: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means(
            "a legal place: 1 if the way there ends Stealth or, out of Stealth, if a beam or an "
            "unaware foe would find the unit there; -1 if it could Hide there",
            1,
            True,
            _PLACES,
        ),
    ]
    friend_details: Annotated[Array[FriendDetail], SIDE_SLOTS]
    foe_details: Annotated[Array[FoeDetail], SIDE_SLOTS]
    careers: Annotated[Array[CareerView], MAX_OPERATORS]
    actor_ratings: Annotated[
        Array[Int16],
        len(catalog.ATTRIBUTES),
        Means("faces that meet the acting unit's rating", 5, labels=catalog.ATTRIBUTES),
    ]
    actor_evolution: Annotated[
        Array[Int16],
        len(catalog.EVOLUTIONS),
        Means("the acting unit has it", labels=catalog.EVOLUTIONS),
    ]
    allowance: Annotated[Int16, Means("twelfths of an inch that this move has left", 16 * INCH)]
    incoming: Annotated[Int16, Means("faces on which the shot being reacted to would hit", 6)]
    activation: ActivationView
    this_round: RoundView
    last_held: Annotated[
        Array[Int16],
        2,
        Means("was the last to hold the Objective zone, which settles a tie", labels=_SIDES),
    ]
    threat: ThreatView
    trail: SpotView
    campaign: CampaignView
    contacts: Annotated[Array[SpotView], MAX_CONTACTS]
    doors: Annotated[Array[SpotView], MAX_DOORS]
    weapons: Annotated[Array[OfferView], catalog.MAX_WEAPONS]
    terms: TermsView


ENTITIES = {
    "friends": EntityKind(("friends", "friend_details"), {"friend": actions.FRIEND}),
    "foes": EntityKind(("foes", "foe_details"), {"foe": actions.FOE}),
    "careers": EntityKind(("careers",), {"friend": actions.FRIEND}),
    "places": EntityKind(
        ("gain", "cover", "seen_by", "exposure"), {"place": actions.PLACE}, fixed_rows=True
    ),
    "directions": EntityKind(("foes_towards",), {"face": actions.DIRECTION}, fixed_rows=True),
    "doors": EntityKind(("doors",), {"door": actions.DOOR}),
    "contacts": EntityKind(("contacts",)),
    "weapons": EntityKind(("weapons",), {"weapon": actions.WEAPON}),
}
