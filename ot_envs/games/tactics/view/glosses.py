"""What a move does, in a few words, for somebody who has not read the rulebook.

The pack's numbers are filled in where a gloss names a field of `house`.
"""

from ..data import catalog
from ..data.setup import Motivation
from ..rules import actions
from ..rules.campaign.jobs import BORROWED_POINTS
from ..rules.combat.stealth import BEAM, SENSOR_RANGE
from ..rules.flow import stages
from ..rules.mission.objectives import goal_of
from ..rules.state import TO_EXTRACTION
from ..rules.terrain.movement import DASH
from ..rules.terrain.paths import INCH
from ..rules.units import knows
from .text import TacticsScene

_BLAST, _DASH = f"{catalog.BLAST_RADIUS} inches", f"{DASH // INCH} inches"
_REACTING = "costs an action next turn"
_SMOKE = f"one throw; its smoke blocks sight for {_BLAST} around"

SPECIALIZATIONS = {
    catalog.BREACH_AND_CLEAR: "+1 on its shot in a turn when it enters an unused doorway or gap",
    catalog.HEAVY_WEAPONS: "+1 on attacks if its weapon is heavy or suppressive",
    catalog.ASSAULT_LEADER: "a free action gives a neighbour +1 on one attack that round",
    catalog.LAST_LINE: "+1 on one attack a mission: its first with one mortal wound",
    catalog.COUNTER_SNIPER: "+1 to hit anybody who fired last round",
    catalog.DESIGNATED_MARKSMAN: "cover counts 1 less against the opening shot of its turn",
    catalog.SPOTTER: "a free action gives a neighbour +1 on one shot",
    catalog.LONG_WATCH: "its overwatch spans a half circle, not a quarter",
    catalog.CLOSE_CUTS: "+1 in a fight that it starts from stealth, or with an unaware foe",
    catalog.CAT_WALK: "difficult ground doesn't slow it",
    catalog.ELECTRONIC_GHOST: "+1 when it works on the objective by opint",
    catalog.EX_FILTRATION: "while it is in play, pursuit never delays the squad's exit",
    catalog.WALL_BREAKER: "can force walls and heavy cover as well as doors",
    catalog.DOOR_KICKER: "+1 on attacks in a turn when it enters an unused breach",
    catalog.OVERWATCH_FIRE: "can watch every doorway and gap in sight at once",
    catalog.ARMORED_HULL: "being by cover adds 1 to its armor",
    catalog.BATTLE_CHEMIST: "can dose each friend once a mission, for +1 on one attack",
    catalog.TRAUMA_SURGEON: "+1 on its rolls to field stabilize",
    catalog.CALM_UNDER_FIRE: "may refuse to be pinned, one time a mission",
    catalog.PRESERVE_LIFE: "can pay pressure to save a friend from being taken out",
    catalog.DRONE_OPERATOR: "has one drone a mission, which gets an action after each of its turns",
    catalog.NETRUNNER: "hacks doors, machines and terminals from a distance",
    catalog.COUNTER_INTELLIGENCE: "when its side attacks, may stop one rise of the alert a mission",
    catalog.EMP_DISCIPLINE: "doubles the radius of an emp device that it throws",
}

ITEMS = {
    catalog.FRAG: f"one throw; may wound anybody within {_BLAST}, friends too",
    catalog.SMOKE_GRENADE: _SMOKE,
    catalog.SMOKE_CHARGES: _SMOKE,
    catalog.EMP: "one throw; wrecks machines and electronic gear near where it lands",
    catalog.GOGGLES: "shoots as well in poor light as in normal light",
    catalog.FLASHLIGHT: f"a {BEAM}-inch beam: no darkness for shots, and no stealth for foes",
    catalog.MEDKIT: "for healing a neighbour's mortal wound; a medic seldom needs one",
    catalog.BREACHING_CHARGES: "one try, at +1, to blow open a door, a wall or heavy cover",
    catalog.SIGNAL_RELAY: "its overwatch shots carry a little past the weapon's range",
    catalog.SENSOR_ARRAY: f"locates hidden foes and contacts up to {SENSOR_RANGE} inches away",
    catalog.PLATING: "+1 armor",
    catalog.RECON_PROBE: "read the room reaches twice as far",
    catalog.SIGNAL_BOOSTER: (
        "{house.specialist_gear_bonus:+} to spot weakness, call target and read the room"
    ),
    catalog.TABLET: "+1 on its rolls to override",
    catalog.BREACHING_TOOLS: "{house.specialist_gear_bonus:+} on rolls to force or blow a way in",
    catalog.PHARMACOLOGY_KIT: "{house.specialist_gear_bonus:+} on its rolls to field stabilize",
    catalog.MELEE_WEAPON: "+1 in every fight",
    catalog.GENE_FORGED: (
        "{house.gene_forged_mobi:+} to its pace, but ending a turn on toxic ground always wounds"
    ),
}

OBLIGATIONS = {
    catalog.DEBT: "the first job earns no requisition",
    catalog.OLD_WOUND: "an operator of your choice starts with a stubborn mortal wound",
    catalog.UNFRIENDLY: "starts with heat: no job begins cold until somebody lays low",
    catalog.BORROWED_GEAR: f"give up {BORROWED_POINTS} points, or face an extra elite in every job",
    catalog.SIDE_JOB: "the first job has an extra contact, and double xp for a win",
    catalog.CLEAN_SLATE: "-1 on rolls to acquire gear between jobs",
}

DOWNTIMES = {
    catalog.REST: "repairs the stressed primary weapon",
    catalog.TRAIN: "choose this operator's specialization anew",
    catalog.ACQUIRE: "a roll for the chance to buy one item or better armor",
    catalog.INTEL: "a roll to meet one unknown contact fewer in the next job",
    catalog.RECOVER: "a roll to heal a mortal wound, which leaves a flesh wound",
    catalog.LAY_LOW: "1 less heat, which keeps up the alert at which jobs begin",
}

REQUISITIONS = {
    catalog.EXTRA_EDGE: "next job: each operator has a second reroll",
    catalog.RESUPPLY_DROP: "next job: supply is a step better, unless it is at its best",
    catalog.PRE_OP_INTEL: "next job: no unknown contacts, which might have been guards",
    catalog.AIR_SUPPORT: "next job: one strike that mortally wounds a foe and all near it",
    catalog.HARDENED_TRANSPORT: (
        "next job: +1 armor for the squad, up to round {house.transport_rounds}"
    ),
    catalog.BLACK_BUDGET: "{house.black_budget} more points, and everybody may buy kit now",
    catalog.GHOST_PROTOCOL: "next job: the squad starts in stealth",
    catalog.COMMAND_OVERRIDE: "next job: the squad wins priority in every round",
    catalog.EXTRACTION_GUARANTEE: "next job: no pursuit delays the exit, and the fallen all return",
}

EVOLUTIONS = {
    catalog.LAST_STANDING: "+1 on every roll in the round when it becomes the only one left",
    catalog.HARD_TO_KILL: "shrugs off one mortal wound a mission as a flesh wound",
    catalog.PHANTOM: "one sure hide a mission: by cover, but even in a foe's sight",
    catalog.WEIGHT_OF_COMMAND: "can hand a nearby friend one extra action a mission",
    catalog.NOTHING_TO_LOSE: "opens the next job with a round of +1 on every roll",
}

# By stage.
_PASSES = {
    stages.REACTION: "no reaction: let the shot come, and lose no action",
    stages.TARGET: "choose another action",
    stages.SECOND_SHOT: "skip the second shot",
    stages.WATCH: "hold fire for the rest of this foe's turn, and stay on overwatch",
    stages.EDGE: "keep the roll, and save the edge",
    stages.CALM: "be pinned, and save the ability",
    stages.PRESERVE: "let the friend be taken out, and save the pressure",
    stages.COUNTER: "let the alert rise, and save the ability",
    stages.RAPID: "take its turn among the others this round",
    stages.RECRUIT: "no more recruits",
    stages.PRIMARY: "go with a sidearm alone",
    stages.KIT: "done with this operator's kit",
    stages.BORROWED_GEAR: "keep the gear, and face an extra elite in every job",
    stages.EVOLUTION: "take no evolution now",
    stages.ADVANCEMENT: "save the xp",
}

# By stage and verb, where a verb answers more than one question.
_ANSWERS = {
    (stages.REACTION, actions.FIRE): f"shoots back first; {_REACTING}",
    (stages.REACTION, actions.FRIEND): f"steps in to take the shot; {_REACTING}",
    (stages.WATCH, actions.FIRE): "ends the overwatch",
    (stages.DISCIPLINE, actions.DIRECTION): "push the foe a little this way",
    (stages.CALM, actions.ACCEPT): "works one time a mission",
    (stages.COUNTER, actions.ACCEPT): "stops this one rise; works one time a mission",
    (stages.PRESERVE, actions.ACCEPT): "the friend stays in play, with one mortal wound",
    (stages.OBLIGATION, actions.ACCEPT): "a die picks the obligation",
    (stages.BORROWED_GEAR, actions.ACCEPT): f"{BORROWED_POINTS} points less to spend",
}

# By verb.
_VERBS = {
    actions.SPRINT: "twice as far as a move",
    actions.RESUME: "use up the distance that the last move left over",
    actions.ESCORT: "a move with the vip in tow",
    actions.STAND_UP: "no longer slowed by lying prone, but easier to hit",
    actions.BREAK_FREE: f"slip up to {_DASH} out of the fight; a failure wounds",
    actions.CLIMB: "a roll to get onto a roof, or a jump off it, which may wound",
    actions.DESPERATION: "two shots; the second is at -2, and jams the weapon on a 1",
    actions.FIGHT: "close in and roll against a foe; the loser is held, and may be hurt",
    actions.OVERWATCH: "pick a direction, and get one shot at a foe who moves there",
    actions.WATCH_BREACH: "get one shot at a foe who enters any doorway or gap in sight",
    actions.STEADY_AIM: "+2 on this unit's next shot, unless it moves first",
    actions.AIR_STRIKE: f"once: mortally wounds all within {_BLAST} of a foe, friends too",
    actions.HIDE: "go into stealth: safe from aimed shots, and +2 on the next attack",
    actions.VANISH: "go into stealth with no roll; works one time a mission",
    actions.SEARCH: "ends the stealth of the nearest hidden foe in sight, if there is one",
    actions.SHINE: f"ends this unit's stealth, and that of foes in the {BEAM}-inch beam",
    actions.SPOT_WEAKNESS: "a roll to give a foe -1 armor until its next wound",
    actions.CALL_TARGET: (
        "{house.call_bonus:+} to hit a foe through next round, but slows the caller"
    ),
    actions.READ_ROOM: "locates nearby hidden foes and contacts, even behind walls",
    actions.STABILIZE: "a roll to heal one of a neighbour's mortal wounds",
    actions.IMPROVISE: "makes a kit that is good for one try at field stabilize",
    actions.ASSIST: "+1 on a neighbour's next shot this round",
    actions.BOOST: "+1 on a neighbour's next shot",
    actions.STIM: "+1 on a neighbour's next attack; one dose each a mission",
    actions.ORDER: "a nearby friend gets an extra action now; works one time a mission",
    actions.LAUNCH: "one a mission; it gets an action after each of this unit's turns",
    actions.COMMAND: "{house.command_bonus:+} on the shots of this grunt's group for the round",
    actions.RAISE_ALARM: "raises the alert, and may leave the squad fewer rounds",
    actions.FORCE: "a roll to break open a door next to this unit",
    actions.BLOW: ITEMS[catalog.BREACHING_CHARGES],
    actions.OVERRIDE_DOOR: f"a roll to hack it open, and then move {_DASH} for free",
    actions.OVERRIDE_MACHINE: f"a roll to hack it out of play, and then move {_DASH} for free",
    actions.OVERRIDE_TERMINAL: "hack the objective; then hold its zone as a round ends to win",
    actions.INTERACT: "pick up the objective, to carry it to the extraction point",
    actions.DETONATE: "blows up the objective, which wins the mission",
    actions.TAKE_COVER: f"dash to better shelter before the shot; {_REACTING}",
    actions.DUCK: f"lie prone: -1 to be hit, half pace; {_REACTING}",
    actions.SECTOR: "that third of your edge; this operator's exact place comes next",
}

# By verb, and then by argument.
_KINDS: dict[int, dict[int, str] | tuple[str, ...]] = {
    actions.THROW: ITEMS,
    actions.SALVAGE: (
        "swap the primary for a fallen foe's, which will jam on a 1",
        "take a fallen foe's grenades, charges and medkit",
    ),
    actions.ZONE: (
        "start there as the attacker, who must achieve the objective",
        "start there as the defender, who wins if time runs out",
    ),
    actions.ITEM: ITEMS,
    actions.OWE: OBLIGATIONS,
    actions.DOWNTIME: DOWNTIMES,
    actions.REQUISITION: REQUISITIONS,
    actions.EVOLVE: EVOLUTIONS,
}

_ON_A_FAILURE = {
    catalog.NEVER: "a guard only loses an action",
    catalog.WHEN_ALONE: "a guard who is left alone gives up",
    catalog.WHEN_WOUNDED: "a guard who is hurt or alone gives up",
    catalog.ALWAYS: "a guard gives up",
}


def gloss(scene: TacticsScene, verb: int, argument: int) -> str:
    """Empty if the move's name says it all."""
    stage = scene.state.task.stage
    if verb == actions.PASS:
        return _PASSES[stage]
    usual = _KINDS[verb][argument] if verb in _KINDS else _VERBS.get(verb, "")
    text = _in_context(scene, verb, argument) or _ANSWERS.get((stage, verb), usual)
    return text.format(house=scene.setup.house)


def _in_context(scene: TacticsScene, verb: int, argument: int) -> str:
    """Where the meaning depends on the unit, the mission or the options."""
    state, setup = scene.state, scene.setup
    unit, scenario = state.units[state.task.unit], state.mission.scenario
    match verb:
        case actions.ADVANCE:
            goal = "extraction point" if goal_of(state, unit) == TO_EXTRACTION else "objective"
            return f"picks a place for you, towards the {goal}" + ", favouring cover" * argument
        case actions.ESCORT if setup.scenarios[scenario].sustained:
            return f"{_VERBS[verb]}, at half pace"
        case actions.SPOT_WEAKNESS | actions.CALL_TARGET if scenario == catalog.SURVEILLANCE:
            return _VERBS[verb] + "; marks the foe" * bool(unit.side == state.mission.attacker)
        case actions.BOOST if knows(unit, catalog.ASSAULT_LEADER):
            return "+1 on a neighbour's next attack this round"
        case actions.RAISE_ALARM if scenario == catalog.SURVEILLANCE:
            return "ends the surveillance, and the defenders win"
        case actions.FORCE if knows(unit, catalog.WALL_BREAKER) and not unit.prone:
            return "a roll to break open a door, a wall or heavy cover next to this unit"
        case actions.INTERACT if scenario == catalog.SABOTAGE:
            if unit.side == state.mission.attacker:
                return "plant charges on the objective, to detonate from a safe distance"
            return "undo the sabotage of the objective"
        case actions.GO:
            who = "this unit" if state.task.stage == stages.RAPID else "your side"
            return f"{who} goes {('before', 'after')[argument]} the others this round"
        case actions.ZONE if scenario == catalog.FIREFIGHT:
            return "start along that edge; both sides have the same aim"
        case actions.MOTIVATE:
            return _motivation(setup.motivations[argument])
        case actions.SPECIALIZE:
            number = unit.kind * catalog.SPECS_PER_CLASS + argument
            if number == catalog.PRESERVE_LIFE and not setup.pressure:
                return "no use in this game: it needs pressure, and operators have none"
            return SPECIALIZATIONS[number]
        case actions.IMPROVE:
            return _improvement(argument, setup.own_ratings)
        case _:
            return ""


def _motivation(motivation: Motivation) -> str:
    if motivation.fearless:
        return "guards never lose their nerve"
    return (
        f"morale rolls at {motivation.guts:+}; on a failure {_ON_A_FAILURE[motivation.surrenders]}"
    )


def _improvement(attribute: int, own_ratings: bool) -> str:
    """Most ratings count only under `fixed_checks=attribute` (rulings 5 and 6)."""
    if attribute == catalog.SHOOT:
        use = "a lower number to hit"
    elif attribute == catalog.FIGHT:
        use = "counts only for forcing walls and heavy cover, not in a fight"
    elif own_ratings:
        use = f"a lower number for its {catalog.ATTRIBUTES[attribute].lower()} checks"
    else:
        use = "no use in this game: its checks need a fixed number"
    return f"{{house.xp_cost}} xp; {use}"
