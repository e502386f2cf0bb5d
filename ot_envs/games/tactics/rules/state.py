"""Everything that changes during a game."""

from typing import Annotated

from ot_envs.core.records import Array, Int8, Record
from ot_envs.core.spec import GameState

from ..data.catalog import ATTRIBUTES
from .terrain.board import PLACE_COUNT, Board
from .terrain.paths import Field

# Side 0 has the first ten slots, side 1 the rest. A squad's operators take its first six.
SIDE_SLOTS = 10
MAX_UNITS = 2 * SIDE_SLOTS
MAX_OPERATORS = 6
SQUAD, THREAT = 0, 1  # the sides, in every mode but the skirmish
MAX_CONTACTS = 3
MAX_TASKS = 80

TO_OBJECTIVE, TO_EXTRACTION, TO_TRAIL = range(3)
UNARMED, CHARGES_SET, OVERRIDDEN = range(3)


class Glimpse(Record):
    """What a unit in Stealth can change unseen, as the other side last saw it."""

    prone: bool
    aimed: bool
    improvised: bool
    cheap_watch: bool
    edge: Int8
    lost: Int8
    jammed: Annotated[Array[Int8], 2]
    stressed: Annotated[Array[Int8], 2]
    may_watch: bool  # it has since had a whole activation unseen, which Overwatch takes


class Unit(Record):
    """An operator, an NPC or a machine. The fields that are read most come first."""

    cell: int
    seen_at: int  # where the other side last knew it to be
    drift: int  # inches that it may be from there
    kind: int
    fw: int
    mw: int
    ar: int
    specs: int  # a set of specializations
    carried: int  # a set of items: what is left of `items` in this mission
    weapons: Annotated[Array[int], 2]
    slot: int
    side: int
    ratings: Annotated[Array[Int8], len(ATTRIBUTES)]

    unseen: bool  # in Stealth, and may have acted since the other side last saw it
    prone: bool
    pinned: bool
    locked: bool  # lost a Fight, and is held while it stays in contact
    unaware: bool
    patrols: bool
    ambush: bool  # has made no attack since it entered Stealth
    from_stealth: bool  # its latest attack
    exposed: bool  # by Spot Weakness
    called: bool  # by Call Target
    marked: bool  # by either
    last_stand: bool
    burdened: bool  # Sustaining the mission's work: carrying, escorting or setting charges
    jammed: Annotated[Array[Int8], 2]
    stressed: Annotated[Array[Int8], 2]
    cleaned: Annotated[Array[Int8], 2]  # Stressed again once the mission is over

    # Bonuses and penalties that wait for a roll.
    aimed: bool
    spotted_for: bool
    stimmed: bool
    assisted: bool
    led: bool
    commanded: bool
    suppressed: bool

    # This activation.
    acted: bool
    moved: bool
    has_shot: bool
    shot_heavy: bool
    may_resume: bool
    escorting: bool
    first_through: bool
    kicked_in: bool
    boosted: bool
    turned_light: bool
    struggled: bool
    stopped: bool  # gone Prone or Pinned since its last action, which ends a move
    began_pinned: bool

    # This round, and the next activation.
    reacted: bool
    was_pinned: bool
    shot_this_round: bool
    shot_last_round: bool
    inspired: bool  # by Last Operator Standing
    unslowed: bool  # by Forward Momentum or Triage

    # This mission.
    spec_spent: int  # the once-a-mission specializations that it has used, as a set
    evolution_spent: bool
    was_hidden: bool
    had_stim: bool
    had_mortal: bool
    has_treated: bool
    has_thrown: bool
    improvised: bool
    cheap_watch: bool
    distinguished: bool  # has met a trigger for an Evolution

    glimpse: Glimpse
    unaccounted: int  # actions that it may have left in Stealth, for all the other side knows
    actions: int
    attacks: int  # actions spent on Shoot and Fight
    stride: int  # what is left of a Move, in twelfths of an inch
    lost: int  # actions that the next activation goes without
    edge: int
    pressure: int
    arc: int  # of its Overwatch: a direction, or NONE to watch the breaches
    beam: int  # of its flashlight
    calling: int  # the target of the Call Target that it sustains
    sustain: int  # End Phases that this has left
    hidden_for: int  # End Phases in a row
    attacker: int  # who attacked it last
    drone: int
    group: int  # of Grunts
    post: int  # that it stands at, or patrols towards; NONE for a reinforcement

    # What an operator keeps from job to job, with `kind` to `ratings` and `stressed`.
    mobi: int
    items: int
    points: int
    evolution: int
    evolved_after: int  # jobs
    xp: int
    old_wound: int  # the Mortal Wounds that only a Medic or downtime can heal


class Task(Record):
    """Something that is still to happen: a question, a roll or a step.

    `stages` says which fields each stage uses. The narrow ones keep the stack small.
    """

    stage: int
    unit: int  # that acts, rolls, suffers or is asked
    target: int  # the unit that it acts on or reacts to, or NONE
    source: int  # the unit that dealt the wound, or NONE
    waiting: int  # the set of units that have yet to be dealt with
    cell: int  # that it is aimed at, or happens in
    start: int  # the cell from which the unit has just moved of its own accord, or 0
    action: int  # that is being carried out
    allowance: int  # of movement, in twelfths of an inch

    need: int  # the total that the roll must reach
    bonus: int  # the roll's modifier
    face: int  # 0 until the die is rolled
    attacker_face: Int8  # in a Fight
    attribute: Int8  # that the roll tests, or NONE

    direction: Int8
    hand: Int8  # whose weapon fires
    manner: Int8  # of a shot
    radius: Int8  # inches within which walls hide no contact
    cause: Int8  # of an Alert
    kind: Int8  # of the NPC that arrives
    terrain: Int8  # that has been breached
    field: Int8  # which of `State.fields` is charted
    mortal: bool  # the wound is a Mortal Wound
    shielded: bool  # a Body Shield takes the shot
    granted: bool  # what finishes is a free action, not an activation
    one_purchase: bool
    patrols: bool  # the NPC that arrives is a patrol


class Campaign(Record):
    job: int
    obligation: int
    hunted: bool
    failed: int  # the jobs, as a set
    supply: int  # for the next job
    heat: int
    intel: int
    requisition: int  # in force for this job
    tier: int  # that the last job earned


class Mission(Record):
    """What starts afresh with each job."""

    scenario: int
    supply: int
    motivation: int
    attacker: int  # the side that has the objective, and deploys in the south
    decided: bool
    victor: int

    turn: int  # the round, from 1
    first: int  # the side that goes first in it
    up: int  # the side that activates next
    hurried: int  # the side that lost Priority, until it has activated a model
    wave: int
    threatened: bool  # this round's Threat Phase has begun
    active: int

    alert: int
    alarm: bool
    alarm_turn: int  # the round in which it was raised
    noisy: bool  # gunfire has raised Alert in this round
    comms_down: bool
    staged: bool  # reinforcements are waiting
    reinforced: int  # Threat Phases in which they have come
    smoke: int  # End Phases until the last cloud has gone
    missed_in: int  # End Phases until a fallen guard is missed
    trail: int  # the squad's last known position
    contacts: Annotated[Array[int], MAX_CONTACTS]

    quarry: int  # the VIP or the HVT
    quarry_hurt_by: int  # a set of units
    prize: int  # the cell of the thing to recover or sabotage
    carrier: int
    armed: int
    held: int  # End Phases in a row at which the attacker held the Objective zone
    last_holder: int  # the side that held it at the latest End Phase that either did, or NOBODY
    marks: int
    progress: bool  # enough for a partial success
    bloodied: bool  # the squad has taken a Mortal Wound, or worse
    eliminated: Annotated[Array[int], 2]  # points, by the side that scored them
    charted: Annotated[Array[int], 3]  # the goal of each of `State.fields`


class State(GameState):
    task: Task  # the question that is being asked
    depth: int

    # Sets of units.
    operators: int  # on a roster, whether on the board or not
    present: int
    fighters: int  # not the noncombatants
    stealthed: int
    watching: int
    holding_fire: int  # watchers that have let the active unit pass
    lit: int  # with a flashlight on
    sensing: int  # with a Sensor Array
    ready: int
    early: int  # by Rapid Deployment
    late: int
    group: int  # the Grunts that are activating together
    bodies: int
    unreported: int  # bodies that have not raised Alert

    revealed: int  # the sides whose squads are known to the other, as a set
    funds: Annotated[Array[int], 2]
    mission: Mission
    campaign: Campaign

    # The answers to a question of where.
    origin: int
    choices: int  # how many there are
    places: Annotated[Array[Int8], PLACE_COUNT]
    came: Annotated[Array[Int8], PLACE_COUNT]  # the last step of the cheapest path to each

    board: Board  # early, since a batch prefetches the start of a state
    units: Annotated[Array[Unit], MAX_UNITS]
    stack: Annotated[Array[Task], MAX_TASKS]
    fields: Annotated[Array[Field], 3]
