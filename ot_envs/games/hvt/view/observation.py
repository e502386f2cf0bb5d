"""What a seat sees, as numbers. Whatever is unknown, hidden or absent is 0."""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.branchless import to_flags, where
from ot_envs.core.features import Means
from ot_envs.core.jit import inlined
from ot_envs.core.records import Array, Int16, Record
from ot_envs.core.spec import NONE, OVER

from ..data.pack import ARCHETYPES, ATTACKS, HAND, MAX_CHALLENGES, MAX_TARGETS, VARIABLES
from ..data.setup import Setup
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
from .odds import faces_from, faces_to_clear, firepower, strike_at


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


class Observation(Record):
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
    alive, matched = living_archetypes(state), False
    if state.phase == TARGET:
        for card in bits.members(setup.target_deck):
            out.firepower[card] = firepower(state, setup, card, alive)
    else:
        target = setup.targets[state.target]
        matched = overlap(target.vulnerable_to, alive)
        for i in range(ATTACKS):
            out.attacks[i] = faces_from(
                target.attacks[where(state.attack == NONE, i, state.attack)]
            )
    for place in range(min(setup.team_size, MAX_TEAM)):  # a known limit lets it be unrolled
        _observe_operator(state, setup, state.team[place], matched, out.team[place])
    if state.challenge != NONE:
        _observe_challenge(state, setup, out.challenge)
    if is_hvt(setup, seat) and state.hand:
        _observe_hand(state, setup, out)


@inlined
def _observe_operator(
    state: State, setup: Setup, operator: Operator, matched: bool, view: OperatorView
) -> None:
    alive, strike = operator.status != KIA, strike_at(setup, operator, state.target, matched)
    view.active = operator.status == ACTIVE
    view.wounded = operator.status == WOUNDED
    view.fresh = alive & (not operator.deployed)
    view.acted = alive & operator.acted
    view.init = alive & operator.init
    view.heals = where(alive, operator.heals, 0)
    view.clears = faces_to_clear(setup, operator, state.challenge, state.variable)
    view.hits, view.hits_if_active, view.matches = (
        strike.hits,
        strike.hits_if_active,
        strike.matches,
    )
    view.archetype[operator.archetype] = alive


@inlined
def _observe_challenge(state: State, setup: Setup, view: ChallengeView) -> None:
    challenge = setup.challenges[state.challenge]
    view.initiative = challenge.initiative
    if state.variable == NONE:
        for i in range(VARIABLES):
            view.variables[i] = challenge.variables[i].threshold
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
        cards &= cards - 1
        view.place = state.places[i]
        for place in range(MAX_TEAM):
            view.clears[place] = faces_to_clear(setup, state.team[place], card, NONE)
