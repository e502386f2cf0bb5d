"""What a seat sees, as numbers. Whatever is unknown, hidden or absent is 0."""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.branchless import to_flags, where
from ot_envs.core.features import EntityKind, Means
from ot_envs.core.jit import inlined
from ot_envs.core.records import Array, Int16, Record
from ot_envs.core.spec import NONE, OVER

from ..data.pack import ARCHETYPES, ATTACKS, HAND, MAX_CHALLENGES, MAX_TARGETS, VARIABLES
from ..data.setup import Setup
from ..rules import actions
from ..rules.duel import is_hvt
from ..rules.sets import living_archetypes, overlap
from ..rules.state import (
    ACTIVE,
    CHALLENGES,
    HEALS,
    KIA,
    MAX_TEAM,
    PHASES,
    TARGET,
    TURNS,
    WOUNDED,
    Operator,
    State,
)
from .odds import faces_from, faces_to_clear, faces_to_clear_all, firepower, skill_of, strike_at


class OperatorView(Record):
    active: Annotated[
        Int16,
        Means("is Active; a KIA operator or an empty place is 0 throughout `team` and `skills`"),
    ]
    wounded: Annotated[Int16, Means("is Wounded")]
    fresh: Annotated[Int16, Means("is alive and has not deployed yet")]
    acted: Annotated[
        Int16,
        Means(
            "is alive and has attacked or tried to recover in this turn; the winning hit does "
            "not count"
        ),
    ]
    init: Annotated[Int16, Means("is alive and has Init")]
    heals: Annotated[Int16, Means("heal attempts left; 0 if KIA or not a Medic", HEALS)]
    clears: Annotated[
        Int16,
        Means(
            "faces that clear the open challenge, with its wound and Pressure; until the "
            "variable is set, at the hardest one; 0 if KIA or with no open challenge",
            6,
        ),
    ]
    hits: Annotated[
        Int16,
        Means(
            "faces that hit the target, with its wound, also before the confrontation; 0 if KIA "
            "or in the `target` phase",
            6,
        ),
    ]
    hits_if_active: Annotated[
        Int16,
        Means("faces that would hit the target, unwounded; 0 if KIA or in the `target` phase", 6),
    ]
    matches: Annotated[
        Int16, Means("matches the target's vulnerability; 0 if KIA or in the `target` phase")
    ]
    archetype: Annotated[
        Array[Int16], len(ARCHETYPES), Means("one-hot; all 0 if KIA", labels=ARCHETYPES)
    ]


class ChallengeView(Record):
    initiative: Annotated[Int16, Means("a challenge is open, and has initiative")]
    threshold: Annotated[
        Int16,
        Means(
            "the printed number of the open challenge's variable; 0 outside the `deployment` phase",
            6,
        ),
    ]
    kills: Annotated[
        Int16, Means("a natural 1 at that variable is KIA; 0 outside the `deployment` phase")
    ]
    recovers: Annotated[
        Int16,
        Means(
            "a natural 6 at that variable makes the operator Active; 0 outside the `deployment` "
            "phase"
        ),
    ]
    variables: Annotated[
        Array[Int16],
        VARIABLES,
        Means("each variable's printed number; 0 outside the `variable` phase", 6),
    ]


class HandView(Record):
    place: Annotated[
        Int16,
        Means(
            "HVT seat: the card's place in the line-up, from 1, or 0 if it has none; the hand "
            "keeps all eight cards, in the pack's order, and is all 0 for other seats and in the "
            "`target` phase",
            CHALLENGES,
        ),
    ]
    clears: Annotated[
        Array[Int16],
        MAX_TEAM,
        Means(
            "HVT seat: each operator's faces that clear the card's hardest variable, with its "
            "wound and Pressure, even once the card is played; 0 if KIA or absent",
            6,
        ),
    ]


class SkillView(Record):
    rating: Annotated[
        Int16,
        Means(
            "at the open challenge, whatever its wound: 5 if Good, 3 if Ordinary, 2 if Bad; 0 if "
            "KIA or with no open challenge",
            6,
        ),
    ]
    good_cards: Annotated[
        Int16,
        Means(
            "unrevealed challenges at which it is Good; 0 if KIA, and from the confrontation on",
            MAX_CHALLENGES,
        ),
    ]
    clears_ahead: Annotated[
        Int16,
        Means(
            "faces that would clear, unwounded but with Pressure, summed over all six variables "
            "of every unrevealed challenge; 0 if KIA, and from the confrontation on",
            6 * VARIABLES * MAX_CHALLENGES,
        ),
    ]


class DeckView(Record):
    cards: Annotated[
        Int16,
        Means(
            "the pack's unrevealed challenges, in the HVT player's hand or not; 0 from the "
            "confrontation on",
            MAX_CHALLENGES,
        ),
    ]
    initiative: Annotated[
        Int16,
        Means("unrevealed challenges with initiative; 0 from the confrontation on", MAX_CHALLENGES),
    ]
    uncovered: Annotated[
        Int16,
        Means(
            "unrevealed challenges at which nobody alive is Good; 0 from the confrontation on",
            MAX_CHALLENGES,
        ),
    ]
    uncovered_initiative: Annotated[
        Int16,
        Means(
            "unrevealed challenges with initiative at which nobody alive is Good; 0 from the "
            "confrontation on",
            MAX_CHALLENGES,
        ),
    ]


class VariableView(Record):
    kills: Annotated[
        Int16, Means("a natural 1 at this variable would be KIA; 0 outside the `variable` phase")
    ]
    recovers: Annotated[
        Int16,
        Means(
            "a natural 6 at this variable would make the operator Active; 0 outside the "
            "`variable` phase"
        ),
    ]


class Observation(Record):
    """Its width is a multiple of 8, which lets every row be written with aligned stores."""

    phase: Annotated[
        Array[Int16],
        len(PHASES),
        Means(
            "one-hot: the decision at hand, whichever seat has it; all 0 once the game is over",
            labels=PHASES,
        ),
    ]
    is_hvt: Annotated[Int16, Means("this seat is the HVT player")]
    duel: Annotated[Int16, Means("the game is a duel")]
    tagged_criticals: Annotated[Int16, Means("criticals=tagged")]
    wounded_deploy_freely: Annotated[Int16, Means("wounded_deploy=free")]
    hvt_picks_target: Annotated[Int16, Means("hvt_picks_target=true")]
    counterattacks: Annotated[Int16, Means("counterattacks in a turn", 2)]
    lined_up: Annotated[
        Int16,
        Means(
            "cards that the HVT player has lined up, revealed ones included; 0 outside a duel",
            CHALLENGES,
        ),
    ]
    challenges_left: Annotated[
        Int16,
        Means("challenges that nobody has deployed against yet, the open one included", CHALLENGES),
    ]
    turns_left: Annotated[
        Int16,
        Means("turns left in the confrontation, this one included; 3 before it begins", TURNS),
    ]
    counterattacks_left: Annotated[
        Int16,
        Means(
            "counterattacks not yet rolled in this turn; refilled as each turn begins, even the "
            "third, in which none is rolled; 0 before the confrontation",
            2,
        ),
    ]
    hp: Annotated[
        Int16, Means("the target's HP left; full from the start, even in the `target` phase", 3)
    ]
    attacks: Annotated[
        Array[Int16],
        ATTACKS,
        Means(
            "faces on which each of the target's attacks hits; from the confrontation on, all "
            "three hold the rolled attack's; 0 in the `target` phase",
            6,
        ),
    ]
    team: Annotated[Array[OperatorView], MAX_TEAM]
    challenge: ChallengeView
    revealed: Annotated[
        Array[Int16],
        MAX_CHALLENGES,
        Means("that challenge of the pack has been revealed, the open one included"),
    ]
    hand: Annotated[Array[HandView], HAND]
    firepower: Annotated[
        Array[Int16],
        MAX_TARGETS,
        Means(
            "for each target of the pack: the team's faces that would hit it, summed; 0 outside "
            "the `target` phase",
            6 * MAX_TEAM,
        ),
    ]
    skills: Annotated[Array[SkillView], MAX_TEAM]
    deck: DeckView
    variables: Annotated[Array[VariableView], VARIABLES]
    hand_good: Annotated[
        Array[Int16],
        HAND,
        Means(
            "HVT seat: living operators who are Good at that card of `hand`, even once it is "
            "played; 0 for other seats and in the `target` phase",
            MAX_TEAM,
        ),
    ]
    target_attacks: Annotated[
        Array[Int16],
        MAX_TARGETS,
        Means(
            "for each target of the pack: the faces on which its three attacks hit, summed; 0 "
            "outside the `target` phase",
            6 * ATTACKS,
        ),
    ]


_PLACES = range(MAX_TEAM)
_HEALS = [[actions.HEAL + medic * MAX_TEAM + patient for patient in _PLACES] for medic in _PLACES]
ENTITIES = {
    "operators": EntityKind(
        ("team", "skills"),
        {
            "deploy": actions.DEPLOY,
            "attack_with": actions.STRIKE,
            "recover": actions.RECOVER,
            "counterattack": actions.COUNTERATTACK,
            # A heal names two operators: the row is its patient, and then its Medic.
            **{f"healed_by_{medic}": _HEALS[medic] for medic in _PLACES},
            **{f"heals_{patient}": [heals[patient] for heals in _HEALS] for patient in _PLACES},
        },
    ),
    "targets": EntityKind(("firepower", "target_attacks"), {"target": actions.CHOOSE_TARGET}),
    "hand": EntityKind(("hand", "hand_good"), {"line_up": actions.CHOOSE_CARD}),
    "variables": EntityKind(
        ("challenge.variables", "variables"), {"variable": actions.CHOOSE_VARIABLE}
    ),
}


@inlined
def observe(state: State, setup: Setup, seat: int, out: Observation) -> None:
    out.phase[state.phase] = state.to_move != OVER
    out.is_hvt = is_hvt(setup, seat)
    out.duel = setup.duel
    out.tagged_criticals = setup.tagged_criticals
    out.wounded_deploy_freely = setup.wounded_deploy_freely
    out.hvt_picks_target = setup.hvt_picks_target
    out.counterattacks = setup.counterattacks
    out.lined_up = state.lined_up
    out.challenges_left = CHALLENGES - state.cleared
    out.turns_left = TURNS - state.turn
    out.counterattacks_left = state.counterattacks
    out.hp = state.hp
    to_flags(state.revealed, out.revealed)
    matched = False
    if state.phase == TARGET:
        _observe_targets(state, setup, out)
    else:
        target = setup.targets[state.target]
        matched = overlap(target.vulnerable_to, living_archetypes(state))
        for i in range(ATTACKS):
            out.attacks[i] = faces_from(
                target.attacks[where(state.attack == NONE, i, state.attack)]
            )
    for place in range(min(setup.team_size, MAX_TEAM)):  # a known limit lets it be unrolled
        _observe_operator(state, setup, state.team[place], matched, out.team[place])
    if state.attack == NONE:  # no challenge bears on the confrontation
        _observe_deck(state, setup, out)
        if state.challenge != NONE:
            _observe_challenge(state, setup, out)
    if is_hvt(setup, seat) and state.hand:
        _observe_hand(state, setup, out)


@inlined
def _observe_operator(
    state: State, setup: Setup, operator: Operator, matched: bool, view: OperatorView
) -> None:
    if operator.status == KIA:
        return
    view.active = operator.status == ACTIVE
    view.wounded = operator.status == WOUNDED
    view.fresh = not operator.deployed
    view.acted = operator.acted
    view.init = operator.init
    view.heals = operator.heals
    view.clears = faces_to_clear(setup, operator, state.challenge, state.variable)
    strike = strike_at(setup, operator, state.target, matched)
    view.hits = strike.hits
    view.hits_if_active = strike.hits_if_active
    view.matches = strike.matches
    view.archetype[operator.archetype] = True


@inlined
def _observe_targets(state: State, setup: Setup, out: Observation) -> None:
    alive = living_archetypes(state)
    for card in bits.members(setup.target_deck):
        out.firepower[card] = firepower(state, setup, card, alive)
        for i in range(ATTACKS):
            out.target_attacks[card] += faces_from(setup.targets[card].attacks[i])


@inlined
def _observe_deck(state: State, setup: Setup, out: Observation) -> None:
    """The cards that may be in the HVT player's hand count as unrevealed, for both seats."""
    unrevealed = uncovered = setup.challenge_deck & ~state.revealed
    for place in range(min(setup.team_size, MAX_TEAM)):
        skill, view = skill_of(setup, state.team[place]), out.skills[place]
        view.rating = skill.ratings[state.challenge + 1]
        view.good_cards = bits.count(unrevealed & skill.good)
        view.clears_ahead = faces_to_clear_all(skill, unrevealed)
        uncovered &= ~skill.good
    out.deck.cards = bits.count(unrevealed)
    out.deck.initiative = bits.count(unrevealed & setup.with_initiative)
    out.deck.uncovered = bits.count(uncovered)
    out.deck.uncovered_initiative = bits.count(uncovered & setup.with_initiative)


@inlined
def _observe_challenge(state: State, setup: Setup, out: Observation) -> None:
    challenge, view = setup.challenges[state.challenge], out.challenge
    view.initiative = challenge.initiative
    if state.variable == NONE:
        for i in range(VARIABLES):
            view.variables[i] = challenge.variables[i].threshold
            out.variables[i].kills = challenge.variables[i].kills
            out.variables[i].recovers = challenge.variables[i].recovers
    else:
        variable = challenge.variables[state.variable]
        view.threshold = variable.threshold
        view.kills = variable.kills
        view.recovers = variable.recovers


@inlined
def _observe_hand(state: State, setup: Setup, out: Observation) -> None:
    cards = state.hand
    for i in range(HAND):
        view, card = out.hand[i], bits.lowest(cards)
        cards = bits.without(cards, card)
        view.place = state.places[i]
        for place in range(MAX_TEAM):
            view.clears[place] = faces_to_clear(setup, state.team[place], card, NONE)
            out.hand_good[i] += bits.has(skill_of(setup, state.team[place]).good, card)
