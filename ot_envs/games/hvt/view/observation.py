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
    active: Annotated[Int16, Means("is Active")]
    wounded: Annotated[Int16, Means("is Wounded")]
    fresh: Annotated[Int16, Means("has not deployed yet")]
    acted: Annotated[Int16, Means("has acted in this turn")]
    init: Annotated[Int16, Means("has Init")]
    heals: Annotated[Int16, Means("heal attempts left", HEALS)]
    clears: Annotated[Int16, Means("faces that clear the open challenge", 6)]
    hits: Annotated[Int16, Means("faces that hit the target", 6)]
    hits_if_active: Annotated[Int16, Means("faces that would hit the target, unwounded", 6)]
    matches: Annotated[Int16, Means("matches the target's vulnerability")]
    archetype: Annotated[Array[Int16], len(ARCHETYPES), Means("one-hot", labels=ARCHETYPES)]


class ChallengeView(Record):
    initiative: Annotated[Int16, Means("the open challenge has initiative")]
    threshold: Annotated[Int16, Means("its variable's printed number", 6)]
    kills: Annotated[Int16, Means("a natural 1 is KIA")]
    recovers: Annotated[Int16, Means("a natural 6 makes the operator Active")]
    variables: Annotated[Array[Int16], VARIABLES, Means("each printed number, until one is set", 6)]


class HandView(Record):
    place: Annotated[Int16, Means("HVT seat: its place in the line-up, from 1", CHALLENGES)]
    clears: Annotated[
        Array[Int16], MAX_TEAM, Means("HVT seat: each operator's faces at its hardest variable", 6)
    ]


class SkillView(Record):
    rating: Annotated[
        Int16, Means("at the open challenge: 5 faces if Good, 3 if Ordinary, 2 if Bad", 6)
    ]
    good_cards: Annotated[Int16, Means("unrevealed challenges at which it is Good", MAX_CHALLENGES)]
    clears_ahead: Annotated[
        Int16,
        Means(
            "faces that would clear, unwounded, summed over the unrevealed challenges' variables",
            6 * VARIABLES * MAX_CHALLENGES,
        ),
    ]


class DeckView(Record):
    cards: Annotated[Int16, Means("unrevealed challenges", MAX_CHALLENGES)]
    initiative: Annotated[Int16, Means("unrevealed challenges with initiative", MAX_CHALLENGES)]
    uncovered: Annotated[
        Int16, Means("unrevealed challenges at which nobody alive is Good", MAX_CHALLENGES)
    ]
    uncovered_initiative: Annotated[Int16, Means("those of them with initiative", MAX_CHALLENGES)]


class VariableView(Record):
    kills: Annotated[Int16, Means("while the variable is chosen: a natural 1 would be KIA")]
    recovers: Annotated[Int16, Means("while it is chosen: a natural 6 would make Active")]


class Observation(Record):
    """Its width is a multiple of 8, which lets every row be written with aligned stores."""

    phase: Annotated[Array[Int16], len(PHASES), Means("the decision at hand", labels=PHASES)]
    is_hvt: Annotated[Int16, Means("this seat is the HVT player")]
    duel: Annotated[Int16, Means("the game is a duel")]
    tagged_criticals: Annotated[Int16, Means("criticals=tagged")]
    wounded_deploy_freely: Annotated[Int16, Means("wounded_deploy=free")]
    hvt_picks_target: Annotated[Int16, Means("hvt_picks_target=true")]
    counterattacks: Annotated[Int16, Means("counterattacks in a turn", 2)]
    lined_up: Annotated[Int16, Means("cards that the HVT player has lined up", CHALLENGES)]
    challenges_left: Annotated[Int16, Means("challenges not yet cleared", CHALLENGES)]
    turns_left: Annotated[Int16, Means("turns of the confrontation, this one included", TURNS)]
    counterattacks_left: Annotated[Int16, Means("counterattacks to come in this turn", 2)]
    hp: Annotated[Int16, Means("the target's HP", 3)]
    attacks: Annotated[
        Array[Int16],
        ATTACKS,
        Means("faces on which each attack hits; once rolled, the one used", 6),
    ]
    team: Annotated[Array[OperatorView], MAX_TEAM]
    challenge: ChallengeView
    revealed: Annotated[Array[Int16], MAX_CHALLENGES, Means("that card of the pack was revealed")]
    hand: Annotated[Array[HandView], HAND]
    firepower: Annotated[
        Array[Int16],
        MAX_TARGETS,
        Means("while the target is chosen: the team's hitting faces against each", 6 * MAX_TEAM),
    ]
    skills: Annotated[Array[SkillView], MAX_TEAM]
    deck: DeckView
    variables: Annotated[Array[VariableView], VARIABLES]
    hand_good: Annotated[
        Array[Int16], HAND, Means("HVT seat: living operators who are Good at that card", MAX_TEAM)
    ]
    target_attacks: Annotated[
        Array[Int16],
        MAX_TARGETS,
        Means("while the target is chosen: hitting faces of each one's three attacks", 6 * ATTACKS),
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
