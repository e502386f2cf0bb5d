"""What a seat sees, as numbers. Its own team comes first, and each team starts at its fighter."""

from typing import Annotated

import numpy as np

from ot_envs.core import bits
from ot_envs.core.branchless import multiply, where
from ot_envs.core.features import Means
from ot_envs.core.jit import inlined
from ot_envs.core.records import Array, Int16, Record, wide
from ot_envs.core.spec import NONE, OVER

from ..data.options import MAX_TEAM
from ..data.pack import ABILITIES, CHARACTERS, COMBATS, EQUIPMENT, GEAR, KINDS, TRACK
from ..data.setup import CAPTURE_THE_POINT, HOSTAGE_RESCUE, Setup
from ..data.tokens import ARMOR, LIFE, MAX_BAG
from ..rules import agenda
from ..rules.actions import ABILITY_LABELS, KIND_LABELS
from ..rules.battle import MAX_BATTLES
from ..rules.boards import gear_kind, price
from ..rules.evaluation import DRONE_PERIOD
from ..rules.purchase import for_sale, offer_of
from ..rules.state import PLAIN, State
from ..rules.team import member
from ..rules.tokens import HAND, kind_at, next_hand
from .odds import CERTAIN, knockout_odds

_KINDS = len(KINDS)
_ALL = 27_720  # a whole bag; most sizes divide it
_SHARE = _ALL // np.arange(MAX_BAG + 1).clip(1)  # of one token, by the bag's size
_WHO = "1 for my fighter, 0.5 for a living teammate; the enemy's are negative"


class OperatorView(Record):
    life: Annotated[Int16, Means("life; 0 for the fallen and for an empty place", TRACK)]
    armor: Annotated[Int16, Means("armor", TRACK)]
    money: Annotated[Int16, Means("money", TRACK)]
    asks: Annotated[Int16, Means("when a board is chosen: this one's price, plus 1", TRACK + 1)]


class TeamView(Record):
    cards: Annotated[Int16, Means("combats won", COMBATS)]
    hostages: Annotated[Int16, Means("hostages rescued", 28)]
    in_bag: Annotated[Int16, Means("tokens left in the bag", 48)]
    drawn: Annotated[Int16, Means("tokens drawn in this battle", 48)]
    hand: Annotated[Int16, Means("tokens in its next draw", HAND)]
    drone: Annotated[Int16, Means("evaluated tokens since the last sixth", DRONE_PERIOD)]
    focused: Annotated[Int16, Means("its grenades are aimed at the fighter alone")]
    knockout: Annotated[
        Int16, Means("at `press`: the chance that its next draw fells the enemy", CERTAIN)
    ]
    bag: Annotated[
        Array[Int16],
        _KINDS,
        Means(
            "its share of the bag; when buying or trashing, of all owned", _ALL, False, KIND_LABELS
        ),
    ]
    draw: Annotated[
        Array[Int16],
        _KINDS,
        Means("during a draw: the tokens that no ability has used", HAND, labels=KIND_LABELS),
    ]
    members: Annotated[Array[OperatorView], MAX_TEAM]


class Observation(Record):
    phase: Annotated[
        Array[Int16], len(agenda.PHASES), Means("the decision at hand", labels=agenda.PHASES)
    ]
    colour: Annotated[Int16, Means("a kind was named, and its colour or board is asked for")]
    deciding: Annotated[Int16, Means("the decision is my team's")]
    me: Annotated[Int16, Means("a character's seat: its place after the fighter", MAX_TEAM - 1)]
    attacking: Annotated[Int16, Means("my team attacks")]
    used: Annotated[Int16, Means("uses so far of the ability at hand", 4)]
    partner: Annotated[Int16, Means("the recipient's or first swapper's place, plus 1", MAX_TEAM)]
    spare_armor: Annotated[Int16, Means("armor that Commander can still hand out", 6)]
    spare_life: Annotated[Int16, Means("life that Commander can still hand out", 6)]
    revived: Annotated[Int16, Means("Nanotechnology is used up in this combat")]
    battles: Annotated[Int16, Means("battles fought in this combat", MAX_BATTLES)]
    capture_the_point: Annotated[Int16, Means("the mission is Capture the Point")]
    hostage_rescue: Annotated[Int16, Means("the mission is Hostage Rescue")]
    jungle: Annotated[Int16, Means("Welcome to the Jungle is in force")]
    card: Annotated[
        Array[Int16],
        len(EQUIPMENT),
        Means("the card's bonus for this kind, less its discount", 2, True, KIND_LABELS),
    ]
    prices: Annotated[
        Array[Int16],
        len(GEAR),
        Means("when shopping: my fighter's lowest price, plus 1", TRACK + 1, False, KIND_LABELS),
    ]
    characters: Annotated[Array[Int16], CHARACTERS, Means(_WHO, 2, True)]
    developed: Annotated[Array[Int16], len(ABILITIES), Means(_WHO, 2, True, ABILITY_LABELS)]
    undeveloped: Annotated[Array[Int16], len(ABILITIES), Means(_WHO, 2, True, ABILITY_LABELS)]
    teams: Annotated[Array[TeamView], 2]


@inlined
def observe(state: State, setup: Setup, seat: int, out: Observation) -> None:
    side, deciders = setup.sides[seat], state.teams[state.side]
    out.phase[agenda.phase(state)] = state.to_move != OVER
    out.colour = state.kind != NONE
    out.deciding = state.side == side
    out.attacking = state.attacker == side
    out.used = state.used
    if state.stage == agenda.SPLIT or (state.stage == agenda.SWAP and state.used):
        out.partner = (state.partner - deciders.place) % deciders.joined + 1
    out.spare_armor = deciders.tally.value[ARMOR]
    out.spare_life = deciders.tally.value[LIFE]
    out.revived = state.revived
    out.battles = state.battles
    out.capture_the_point = setup.mission == CAPTURE_THE_POINT
    out.hostage_rescue = setup.mission == HOSTAGE_RESCUE
    out.jungle = setup.jungle
    if state.card != NONE:
        card = setup.cards[state.card]
        out.card[card.kind] = card.bonus - card.discount
    if state.stage == agenda.PURCHASE or state.stage == agenda.PICK_ABILITY:
        _observe_prices(state, setup, side, out)
    for turn in range(2):
        _observe_tokens(state, setup, side ^ turn, out.teams[turn])
        _observe_members(state, setup, seat, turn, out)


@inlined
def _observe_prices(state: State, setup: Setup, side: int, out: Observation) -> None:
    for gear in bits.members(for_sale(state, setup, side)):
        kind, asked = gear_kind(setup, gear), price(state, setup, gear) + 1
        out.prices[kind] = where(out.prices[kind] == 0, asked, min(wide(out.prices[kind]), asked))


@inlined
def _observe_tokens(state: State, setup: Setup, side: int, view: TeamView) -> None:
    team = state.teams[side]
    view.cards, view.hostages = team.cards, team.hostages
    view.in_bag, view.drawn, view.hand = team.in_bag, team.drawn, next_hand(team)
    view.drone, view.focused = team.evaluated % DRONE_PERIOD, team.focused
    if state.stage == agenda.PRESS:
        view.knockout = knockout_odds(state, setup, side)
    # Buying and trashing are about the whole bag, as the next battle will find it.
    if state.stage >= agenda.GRENADE and state.stage != agenda.PRESS:
        multiply(team.owned, _SHARE[team.in_bag + team.drawn], view.bag)
    else:
        multiply(team.kinds, _SHARE[team.in_bag], view.bag)
    if state.stage < agenda.GRENADE:
        for index in range(team.earlier, team.drawn):
            view.draw[kind_at(setup, team, index)] += wide(team.row[index].use == PLAIN)


@inlined
def _observe_members(state: State, setup: Setup, seat: int, turn: int, out: Observation) -> None:
    team = state.teams[setup.sides[seat] ^ turn]
    for steps in range(team.joined - 1, -1, -1):
        operator, view = member(team, steps), out.teams[turn].members[steps]
        view.life, view.armor, view.money = operator.life, operator.armor, operator.money
        if operator.seat == seat:
            out.me = steps
        if state.kind != NONE and state.stage == agenda.PURCHASE:
            gear = offer_of(state, setup, operator.character)
            view.asks = 0 if gear == NONE else price(state, setup, gear) + 1
        who = where(operator.life > 0, (1 if steps else 2) * (1 - 2 * turn), 0)
        out.characters[operator.character] = who
        for ability in bits.members(operator.abilities):
            developed = operator.developed >> ability & 1
            out.developed[ability] = who * developed
            out.undeveloped[ability] = who * (1 - developed)
