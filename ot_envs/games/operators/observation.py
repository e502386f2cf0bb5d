"""What a seat sees, as numbers. Its own team comes first, and each team starts at its fighter."""

from typing import Annotated

from ...core import bits
from ...core.features import Means
from ...core.jit import rule
from ...core.records import Array, Record, wide
from ...core.spec import OVER
from . import agenda
from .actions import ABILITY_LABELS, KIND_LABELS
from .battle import MAX_BATTLES
from .evaluation import DRONE_PERIOD
from .odds import CERTAIN, knockout_odds
from .options import MAX_TEAM
from .pack import ABILITIES, CHARACTERS, COMBATS, EQUIPMENT, GEAR, KINDS, TRACK
from .purchase import for_sale, gear_kind, offer_of, price
from .setup import CAPTURE_THE_POINT, HOSTAGE_RESCUE, Setup
from .state import ARMOR, LIFE, NONE, PLAIN, State
from .team import member
from .tokens import HAND, kind_at, next_hand

_WHO = "1 for my fighter, 0.5 for a living teammate; the enemy's are negative"


class OperatorView(Record):
    life: Annotated[float, Means("life; 0 for the fallen and for an empty place", TRACK)]
    armor: Annotated[float, Means("armor", TRACK)]
    money: Annotated[float, Means("money", TRACK)]
    asks: Annotated[float, Means("when a board is chosen: this one's price, plus 1", TRACK + 1)]


class TeamView(Record):
    cards: Annotated[float, Means("combats won", COMBATS)]
    hostages: Annotated[float, Means("hostages rescued", 28)]
    in_bag: Annotated[float, Means("tokens left in the bag", 48)]
    hand: Annotated[float, Means("tokens in its next draw", HAND)]
    drone: Annotated[float, Means("evaluated tokens since the last sixth", DRONE_PERIOD)]
    focused: Annotated[float, Means("its grenades are aimed at the fighter alone")]
    knockout: Annotated[
        float, Means("at `press`: the chance that its next draw fells the enemy", CERTAIN)
    ]
    bag: Annotated[
        Array[float], len(KINDS), Means("this kind's share of the bag", labels=KIND_LABELS)
    ]
    drawn: Annotated[
        Array[float],
        len(KINDS),
        Means(
            "the draw's unused tokens; once evaluated, the whole battle's", 6, labels=KIND_LABELS
        ),
    ]
    members: Annotated[Array[OperatorView], MAX_TEAM]


class Observation(Record):
    phase: Annotated[
        Array[float], len(agenda.PHASES), Means("the decision at hand", labels=agenda.PHASES)
    ]
    colour: Annotated[float, Means("a kind was named, and its colour or board is asked for")]
    deciding: Annotated[float, Means("the decision is my team's")]
    me: Annotated[float, Means("a character's seat: its place after the fighter", MAX_TEAM - 1)]
    attacking: Annotated[float, Means("my team attacks")]
    used: Annotated[float, Means("uses so far of the ability at hand", 4)]
    partner: Annotated[float, Means("the recipient's or first swapper's place, plus 1", MAX_TEAM)]
    spare_armor: Annotated[float, Means("armor that Commander can still hand out", 6)]
    spare_life: Annotated[float, Means("life that Commander can still hand out", 6)]
    revived: Annotated[float, Means("Nanotechnology is used up in this combat")]
    battles: Annotated[float, Means("battles fought in this combat", MAX_BATTLES)]
    capture_the_point: Annotated[float, Means("the mission is Capture the Point")]
    hostage_rescue: Annotated[float, Means("the mission is Hostage Rescue")]
    jungle: Annotated[float, Means("Welcome to the Jungle is in force")]
    card: Annotated[
        Array[float],
        len(EQUIPMENT),
        Means("the card's bonus for this kind, less its discount", 2, True, KIND_LABELS),
    ]
    prices: Annotated[
        Array[float],
        len(GEAR),
        Means(
            "the lowest price open to my fighter, plus 1; 0 if none", TRACK + 1, False, KIND_LABELS
        ),
    ]
    characters: Annotated[Array[float], CHARACTERS, Means(_WHO, 2, True)]
    developed: Annotated[Array[float], len(ABILITIES), Means(_WHO, 2, True, ABILITY_LABELS)]
    undeveloped: Annotated[Array[float], len(ABILITIES), Means(_WHO, 2, True, ABILITY_LABELS)]
    teams: Annotated[Array[TeamView], 2]


@rule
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

    offers = for_sale(state, setup, side)
    while offers:
        gear = bits.nth(offers, 0)
        offers &= offers - 1
        kind, asked = gear_kind(setup, gear), price(state, setup, gear) + 1
        if out.prices[kind] == 0 or asked < out.prices[kind]:
            out.prices[kind] = asked

    for turn in range(2):
        _observe_tokens(state, setup, side ^ turn, out.teams[turn])
        _observe_members(state, setup, seat, turn, out)


@rule
def _observe_tokens(state: State, setup: Setup, side: int, view: TeamView) -> None:
    team = state.teams[side]
    view.cards, view.hostages = team.cards, team.hostages
    view.in_bag, view.hand = team.in_bag, next_hand(team)
    view.drone, view.focused = team.evaluated % DRONE_PERIOD, team.focused
    if state.stage == agenda.PRESS:
        view.knockout = knockout_odds(state, setup, side)
    share = 1 / max(team.in_bag, 1)
    for kind in range(len(view.bag)):
        view.bag[kind] = wide(team.kinds[kind]) * share
    evaluated = state.stage > agenda.COLLECT
    for index in range(0 if evaluated else team.earlier, team.drawn):
        if evaluated or team.row[index].use == PLAIN:
            view.drawn[kind_at(setup, team, index)] += 1


@rule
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
        who = (1 if steps else 2) * (1 - 2 * turn) if operator.life else 0
        out.characters[operator.character] = who
        abilities = operator.abilities
        while abilities:
            ability = bits.nth(abilities, 0)
            abilities &= abilities - 1
            developed = operator.developed >> ability & 1
            out.developed[ability] = who * developed
            out.undeveloped[ability] = who * (1 - developed)
