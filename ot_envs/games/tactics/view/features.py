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
    present: Annotated[
        Int16, Means("is on the table or, for a friend while none of its roster is, on the roster")
    ]
    east: Annotated[
        Int16,
        Means(
            "inches east of the origin (see `mission.objective`); 0 off the table",
            SIZE,
            signed=True,
        ),
    ]
    south: Annotated[Int16, Means("inches south of the origin; 0 off the table", SIZE, signed=True)]
    fw: Annotated[Int16, Means("Flesh Wounds", 3)]
    mw: Annotated[Int16, Means("Mortal Wounds", 2)]
    ar: Annotated[Int16, Means("AR, with every modifier; off the table, with none", 5)]
    shoot: Annotated[Int16, Means("faces that meet its SHOOT rating; 0 if it has no weapon", 5)]
    ready: Annotated[
        Int16,
        Means(
            "has yet to begin its activation in this round; 0 for the VIP, a squad's drone and a "
            "unit that arrived in this round"
        ),
    ]
    stealthed: Annotated[
        Int16, Means("is in Stealth; such a foe's place and state are shown as last seen")
    ]
    watching: Annotated[Int16, Means("is on Overwatch; 0 for a foe that may have acted unseen")]
    hampered: Annotated[Int16, Means("1 each for Prone and Pinned", 2)]
    vital: Annotated[Int16, Means("is the HVT, the VIP or the objective's carrier")]
    involved: Annotated[
        Int16, Means("is the target, shooter, mover or patient that this seat's question is about")
    ]


class FriendView(Record):
    unit: UnitView
    way: Annotated[
        Int16,
        Means(
            "whole inches of path to its goal: the extraction point if the objective is being "
            "carried, or it is Cornered or an attacker next to the VIP; else the objective, or "
            "the VIP or HVT as known when the round began; 0 off the table. A door adds 6, "
            "and may go on doing so after an NPC has opened it",
            _WAY,
        ),
    ]
    kind: Annotated[
        Array[Int16], len(catalog.CLASSES), Means("an operator's class", labels=catalog.CLASSES)
    ]


class FoeView(Record):
    unit: UnitView
    range: Annotated[Int16, Means("inches from the origin, rounded up", SIZE)]
    drift: Annotated[Int16, Means("inches that it may be from where it is shown", SIZE)]
    unaware: Annotated[Int16, Means("has not been alerted")]
    marked: Annotated[
        Int16, Means("has been marked by the attacker's Spot Weakness or Call Target")
    ]
    in_sight: Annotated[
        Int16, Means("has a line of sight to the acting unit; 0 with no acting unit on the table")
    ]
    shelter: Annotated[
        Int16, Means("if `in_sight`: the acting unit's cover against it, 1 light or 2 heavy", 2)
    ]
    hits: Annotated[
        Array[Int16],
        2,
        Means(
            "if `in_sight`: faces on which a plain shot of the acting unit would hit it, or the "
            "VIP; 0 if it is in Stealth or out of range, or the weapon is jammed, or Heavy and "
            "has moved. It leaves out a second shot's -2, and a Signal Relay's reach",
            6,
            labels=catalog.HAND_NAMES,
        ),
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
        Array[Int16],
        len(catalog.KINDS),
        Means(
            "the acting unit's class, tier or machine; all of `actor` is 0 unless this seat is "
            "deciding for one unit",
            labels=catalog.KINDS,
        ),
    ]
    specialization: Annotated[Array[Int16], catalog.SPECS_PER_CLASS, Means("of its class's four")]
    items: Annotated[Array[Int16], len(catalog.ITEMS), Means("carries it", labels=catalog.ITEMS)]
    weapons: Annotated[Array[WeaponView], 2]
    actions: Annotated[Int16, Means("actions left", 2)]
    lost: Annotated[
        Int16, Means("actions that its next activation loses, though one is always kept", 2)
    ]
    mobi: Annotated[Int16, Means("whole inches of a Move, with every modifier", 8)]
    stride: Annotated[Int16, Means("whole inches left of a split Move", 8)]
    edge: Annotated[Int16, Means("Edge tokens", 2)]
    pressure: Annotated[Int16, Means("Pressure tokens", 3)]
    xp: Annotated[Int16, Means("unspent XP", 6)]
    fw: Annotated[Int16, Means("Flesh Wounds", 3)]
    mw: Annotated[Int16, Means("Mortal Wounds", 2)]
    way: Annotated[
        Int16, Means("whole inches of path to its goal, as in `friends`; 0 off the table", _WAY)
    ]
    in_cover: Annotated[Int16, Means("is in or next to cover")]
    elevated: Annotated[Int16, Means("is on a platform, roof or stairs")]
    contaminated: Annotated[Int16, Means("stands in contamination")]
    stealthed: Annotated[Int16, Means("is in Stealth")]


class MissionView(Record):
    scenario: Annotated[
        Array[Int16],
        len(catalog.SCENARIOS),
        Means(
            "the objective; between jobs, `mission` is still about the last one",
            labels=catalog.SCENARIOS,
        ),
    ]
    attacker: Annotated[
        Int16,
        Means(
            "this side has the objective, and deploys in the south; 0 until the squads are built "
            "and the zones chosen"
        ),
    ]
    rounds_left: Annotated[
        Int16, Means("rounds after this one, as the limit stands; all of them before the first", 12)
    ]
    alert: Annotated[Int16, Means("the Alert level, from 0 Cold to 4 Blown", catalog.BLOWN)]
    alarm: Annotated[Int16, Means("the alarm has been raised")]
    supply: Annotated[Int16, Means("0 Operational, 1 Strained, 2 Critical", 2)]
    secured: Annotated[Int16, Means("the objective is being carried")]
    charges_set: Annotated[Int16, Means("Demo Charges are in place, or are being Sustained")]
    overridden: Annotated[Int16, Means("the terminal is overridden")]
    held: Annotated[
        Int16,
        Means(
            "End Phases in a row that the attacker held the zone; 0 while a hidden foe could be "
            "in it",
            2,
        ),
    ]
    marks_needed: Annotated[Int16, Means("enemies still to be marked", 3)]
    lead: Annotated[Int16, Means("points eliminated, less points lost", 400, signed=True)]
    objective: Annotated[
        Array[Int16],
        2,
        Means(
            "inches east and south from the origin to the objective's starting point, or to "
            "where it was last dropped. The origin is the acting unit; the sector's centre at "
            "`deployment`; the opening at `breach`; with no acting unit on the table, that "
            "starting point",
            SIZE,
            signed=True,
        ),
    ]
    extraction: Annotated[
        Array[Int16],
        2,
        Means(
            "inches east and south from the origin to the extraction point, in every scenario",
            SIZE,
            signed=True,
        ),
    ]
    contacts: Annotated[Int16, Means("contacts not yet identified", 3)]


class UnitDetail(Record):
    specialization: Annotated[Array[Int16], catalog.SPECS_PER_CLASS, Means("of its class's four")]
    shortest: Annotated[
        Int16, Means("inches from which its primary fires; 0 if it has none", catalog.LONG_RANGE)
    ]
    longest: Annotated[
        Array[Int16],
        2,
        Means(
            "inches to which it fires; 0 if jammed or missing",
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
    smoke: Annotated[Int16, Means("1 each for a Smoke Grenade and Smoke Charges", 2)]
    kit: Annotated[Int16, Means("has the means to Field Stabilize")]
    sensing: Annotated[Int16, Means("is on the table with a working Sensor Array")]
    items: Annotated[Int16, Means("items that it carries, all told", 8)]
    mobi: Annotated[Int16, Means("whole inches of a Move, with every modifier", 8)]
    edge: Annotated[Int16, Means("Edge tokens", 2)]
    can_react: Annotated[
        Int16,
        Means(
            "is an operator, an Elite or the HVT, has not reacted in this round, and is not "
            "making its Last Stand"
        ),
    ]
    lost: Annotated[
        Int16, Means("actions that its next activation loses, though one is always kept", 2)
    ]
    reserves: Annotated[
        Int16,
        Means(
            "its Pressure, plus 1 each for an unspent Evolution, Last Line, Calm Under Fire, "
            "Drone Operator or Counter-Intelligence, a cheaper Overwatch in hand, and Forward "
            "Momentum or Triage in hand",
            4,
        ),
    ]
    arc: Annotated[
        Array[Int16],
        2,
        Means(
            "the way its Overwatch faces, -1, 0 or 1 on each axis; twice that with Long Watch; 0 "
            "if on openings or not `watching`",
            2,
            True,
            _AXES,
        ),
    ]
    shot_bonus: Annotated[
        Int16,
        Means("its own modifier to its primary's next shot, whatever the target", 4, signed=True),
    ]
    fight_bonus: Annotated[
        Int16,
        Means(
            "its own modifier in its next Fight, without surprise or Hinge Point", 4, signed=True
        ),
    ]
    locked: Annotated[
        Int16,
        Means(
            "lost its last Fight, and has not since moved, broken free or begun an activation "
            "out of contact"
        ),
    ]
    sustaining: Annotated[Int16, Means("End Phases that its Call Target has left", 2)]
    burdened: Annotated[Int16, Means("is Sustaining as it carries, escorts or sets charges")]
    called: Annotated[Int16, Means("is the mark of a Call Target")]


class FriendDetail(Record):
    npc: Annotated[
        Int16,
        Means("1 to 8, from Hostile Asset to HVT and then the machines; 0 for an operator", 8),
    ]
    unit: UnitDetail


class FoeDetail(Record):
    kind: Annotated[
        Array[Int16], len(catalog.CLASSES), Means("an operator's class", labels=catalog.CLASSES)
    ]
    tier: Annotated[
        Int16,
        Means(
            "1 to 5, from Hostile Asset to HVT; 0 for an operator or a machine", len(catalog.TIERS)
        ),
    ]
    machine: Annotated[Int16, Means("1 Drone, 2 Turret, 3 Camera", len(catalog.MACHINES))]
    unit: UnitDetail


class CareerView(Record):
    evolution: Annotated[
        Array[Int16], len(catalog.EVOLUTIONS), Means("has it", labels=catalog.EVOLUTIONS)
    ]
    xp: Annotated[Int16, Means("unspent XP", 6)]
    distinguished: Annotated[
        Int16,
        Means(
            "in a campaign: has met a trigger for an Evolution in this job or, between jobs, the "
            "last"
        ),
    ]
    hidden_for: Annotated[
        Int16, Means("in a campaign: End Phases in a row that it has been in Stealth", 3)
    ]
    old_wound: Annotated[Int16, Means("has a Mortal Wound that only a Medic or downtime heals")]


class ActivationView(Record):
    own: Annotated[
        Int16,
        Means(
            "the unit that last began an activation is a friend; `activation` is about that "
            "unit, and all 0 before a mission's first and between jobs"
        ),
    ]
    actions: Annotated[
        Int16, Means("actions left; for a foe in Stealth, the most that it could have", 2)
    ]
    attacks: Annotated[Int16, Means("actions spent on Shoot and Fight", 2)]
    stride: Annotated[
        Int16,
        Means(
            "twelfths of an inch left of a split Move; 0 for a foe that may act unseen", 8 * INCH
        ),
    ]
    may_resume: Annotated[
        Int16,
        Means(
            "has spent an action, and has not begun or resumed a Move since; 0 for a foe that "
            "may act unseen"
        ),
    ]
    acted: Annotated[Int16, Means("has spent an action; 0 for a foe that may act unseen")]
    moved: Annotated[Int16, Means("has moved; 0 for a foe that may act unseen")]
    has_shot: Annotated[
        Int16, Means("1 if it has shot, 2 if its last shot was with a Heavy weapon", 2)
    ]
    escorting: Annotated[Int16, Means("the VIP follows its steps")]
    first_through: Annotated[
        Int16,
        Means("1 if first through an opening, 2 if a breach; 0 for a foe that may act unseen", 2),
    ]
    boosted: Annotated[Int16, Means("has used Assault Leader or Spotter")]
    turned_light: Annotated[Int16, Means("has aimed its flashlight")]
    struggled: Annotated[Int16, Means("has tried to break free")]
    stopped: Annotated[
        Int16,
        Means(
            "has gone Prone or been Pinned since its last action, which ends a move; 0 for a foe "
            "that may act unseen"
        ),
    ]
    began_pinned: Annotated[
        Int16,
        Means(
            "began this activation Pinned and has not been Pinned anew, so it is freed at the end"
        ),
    ]


class RoundView(Record):
    first: Annotated[
        Int16,
        Means(
            "this side goes first in the round; at `priority`, still the last round's, or side 0 "
            "in the first; all of `this_round` is 0 before the first round and between jobs"
        ),
    ]
    up: Annotated[
        Int16,
        Means(
            "this side is activating; in a skirmish, its turn comes after the activation being "
            "chosen or played; at `priority` and in the End Phase, the same as `first`"
        ),
    ]
    hurried: Annotated[
        Array[Int16],
        2,
        Means(
            "lost Priority and has yet to activate: its first unit gets one action", labels=_SIDES
        ),
    ]
    wave: Annotated[
        Int16,
        Means("0 up to and in Rapid Deployment's first, 1 everybody, 2 from its last on", 2),
    ]
    threatened: Annotated[
        Int16, Means("this round's Threat Phase has begun; 1 in every round of a skirmish")
    ]
    noisy: Annotated[
        Int16, Means("gunfire has already counted towards Alert in this round, even if cancelled")
    ]


class TermsView(Record):
    rounds_left: Annotated[Int16, Means("rounds after this one, also beyond 12", MAX_ROUNDS)]
    lockdown: Annotated[Int16, Means("rounds that an alarm now would leave", MAX_ROUNDS)]
    radios: Annotated[Int16, Means("every guard can raise the alarm; 0 in a skirmish")]
    clearance: Annotated[Int16, Means("inches within which an enemy stops work; 0 if none does", 6)]
    sustained: Annotated[Int16, Means("carrying, escorting and setting charges are Sustaining")]


class ThreatView(Record):
    motivation: Annotated[
        Array[Int16],
        len(catalog.MOTIVATIONS),
        Means(
            "the NPCs'; all of `threat` is 0 in a skirmish, at `motivation`, and while the table "
            "is empty",
            labels=catalog.MOTIVATIONS,
        ),
    ]
    comms_down: Annotated[Int16, Means("the next check-in will fail")]
    staged: Annotated[Int16, Means("reinforcements are waiting")]
    reserve: Annotated[
        Int16,
        Means(
            "Threat Phases in which the reserve can still send reinforcements, at most the "
            "mission's round limit",
            4,
        ),
    ]
    unreported: Annotated[Int16, Means("NPCs' bodies that have not raised Alert", 4)]
    missed_in: Annotated[
        Int16, Means("End Phases until a fallen guard is missed; 0 while no such clock runs", 6)
    ]


class CampaignView(Record):
    obligation: Annotated[
        Array[Int16], len(catalog.OBLIGATIONS), Means("the squad's", labels=catalog.OBLIGATIONS)
    ]
    hunted: Annotated[Int16, Means("kept the borrowed gear, and meets an extra Elite")]
    supply: Annotated[
        Int16,
        Means(
            "the Supply State of this mission or, between jobs, of the next, as in "
            "`mission.supply`; also outside a campaign",
            2,
        ),
    ]
    failed: Annotated[
        Array[Int16], catalog.JOBS - 1, Means("the job was failed", labels=("1", "2"))
    ]
    intel: Annotated[Int16, Means("contacts that Intel removes from the next job", 3)]
    tier: Annotated[Int16, Means("that the last job earned: 1 Silver, 2 Gold, 3 Platinum", 3)]
    progress: Annotated[
        Int16, Means("the attacker has done enough for a partial success; also outside a campaign")
    ]
    bloodied: Annotated[
        Int16,
        Means(
            "the squad (red, in a skirmish) has taken a Mortal Wound, or worse, in this mission; "
            "also outside a campaign"
        ),
    ]
    hvt_hurt_by: Annotated[Int16, Means("units that have wounded the HVT", 2)]


class SpotView(Record):
    present: Annotated[
        Int16,
        Means(
            "is there: a door that is still shut, a contact not yet identified or, against the "
            "Enemy AI, the squad's last known position"
        ),
    ]
    east: Annotated[Int16, Means("if `present`: inches east of the origin", SIZE, signed=True)]
    south: Annotated[Int16, Means("if `present`: inches south of the origin", SIZE, signed=True)]


class OfferView(Record):
    cost: Annotated[
        Int16,
        Means(
            "at `primary_weapon` and `sidearm`: the points of each weapon of the pack, legal or "
            "not",
            100,
        ),
    ]
    shortest: Annotated[
        Int16, Means("at those two questions: inches from which it fires", catalog.LONG_RANGE)
    ]
    longest: Annotated[
        Int16, Means("at those two questions: inches to which it fires", catalog.EXTREME_RANGE)
    ]
    properties: Annotated[
        Array[Int16],
        len(catalog.PROPERTIES),
        Means("at those two questions: has it", labels=catalog.PROPERTIES),
    ]


class Observation(Record):
    question: Annotated[
        Array[Int16],
        len(_QUESTIONS),
        Means("the decision at hand; all 0 unless this seat is to move", labels=_QUESTIONS),
    ]
    deed: Annotated[
        Array[Int16],
        actions.DEEDS,
        Means("at this seat's `target` or `throw`: the action that needs a target", labels=_DEEDS),
    ]
    roll: Annotated[
        Array[Int16],
        len(_ROLLS),
        Means("at this seat's `edge`: the roll that Edge would reroll", labels=_ROLLS),
    ]
    roll_passed: Annotated[
        Int16,
        Means(
            "at `edge`: that roll is a success as it stands; for a Fight's attacker, it shows 4 "
            "or more"
        ),
    ]
    roll_total: Annotated[Int16, Means("at `edge`: its face plus its modifier", 8, signed=True)]
    roll_needs: Annotated[
        Int16,
        Means(
            "at `edge`: the total that it needs (0 for a Fight's attacker), less its modifier; 6 "
            "for a shot that needs over 6 or a defence against a 6; at most 2 against a 1",
            6,
        ),
    ]
    mode: Annotated[Array[Int16], len(MODES), Means("how the game is played", labels=MODES)]
    visibility: Annotated[
        Array[Int16], len(catalog.VISIBILITIES), Means("the light", labels=catalog.VISIBILITIES)
    ]
    own_ratings: Annotated[Int16, Means("fixed_checks=attribute")]
    funds: Annotated[Int16, Means("this side's points not yet spent", 1200)]
    job: Annotated[Int16, Means("the campaign's job, from 0; between jobs, the next one", 2)]
    heat: Annotated[Int16, Means("the campaign's Heat", 3)]
    requisition: Annotated[
        Array[Int16],
        len(catalog.REQUISITIONS),
        Means(
            "in force for this job or, once chosen, the next; Close Air Support only until used",
            labels=catalog.REQUISITIONS,
        ),
    ]
    mission: MissionView
    actor: ActorView
    friends: Annotated[Array[FriendView], SIDE_SLOTS]
    foes: Annotated[Array[FoeView], SIDE_SLOTS]
    foes_towards: Annotated[
        Array[Int16],
        len(DIRECTIONS),
        Means(
            "foes in the quarter circle that faces that way from the origin, edges included; 0 "
            "with no acting unit on the table",
            4,
            labels=DIRECTIONS,
        ),
    ]
    gain: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means(
            "a legal place: twelfths of an inch of path by which it is nearer the goal than the "
            "origin is",
            7 * INCH,
            True,
            _PLACES,
        ),
    ]
    cover: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means(
            "a legal place: its cover, 1 light or 2 heavy, from the armed foe out of Stealth "
            "that is nearest the origin; with no such foe, 1 if in or next to cover; -2 if "
            "contaminated",
            2,
            True,
            _PLACES,
        ),
    ]
    seen_by: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means(
            "a legal place: foes that see it, not counting the VIP; negative if under a known "
            "Overwatch",
            6,
            True,
            _PLACES,
        ),
    ]
    exposure: Annotated[
        Array[Int16],
        PLACE_COUNT,
        Means(
            "a legal place: for a move in Stealth, 1 if the way there ends it; otherwise 1 if a "
            "beam or an unaware foe would find the unit there, or else -1 if it is in or next to "
            "cover and `seen_by` is 0",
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
    allowance: Annotated[
        Int16,
        Means(
            "at this seat's `movement`, `charge`, `free_move` or `cover`: twelfths of an inch "
            "that the move has left",
            16 * INCH,
        ),
    ]
    incoming: Annotated[
        Int16,
        Means("at this seat's `reaction`: faces on which the shot would hit, with no reaction", 6),
    ]
    activation: ActivationView
    this_round: RoundView
    last_held: Annotated[
        Array[Int16],
        2,
        Means(
            "was the last to hold the Objective zone, which settles a tie; 0 without the house "
            "rule `zone_stays_held`, and while a hidden foe could be in the zone",
            labels=_SIDES,
        ),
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
