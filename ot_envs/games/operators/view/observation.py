"""What a seat sees, as numbers. features.py says what each one means."""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.bags import Bag
from ot_envs.core.branchless import multiply, where
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE, OVER

from ..data.pack import BOARD_GEAR, GRENADE, VETERAN
from ..data.setup import CAPTURE_THE_POINT, ELITE, HOSTAGE_RESCUE, Setup
from ..data.tokens import ARMOR, FIRST_GEAR, LIFE, MAX_BAG, VALUE
from ..rules import agenda
from ..rules.boards import gear_kind, gear_of, price, stock_of
from ..rules.evaluation import DRONE_PERIOD
from ..rules.purchase import for_sale, offer_of
from ..rules.sets import difference
from ..rules.state import PLAIN, RUBBER, Operator, State, Team
from ..rules.team import can, fighter, in_turn, other, place_after, steps_to
from ..rules.tokens import colour, count_kind, kind_at, next_hand
from .features import WHOLE_BAG, BoardView, Observation, TeamView, TokensView
from .odds import knockout_odds

_FULL_BOARD = bits.first(BOARD_GEAR)
_SHARE = WHOLE_BAG // np.arange(MAX_BAG + 1).clip(1)  # of one token, by the bag's size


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
    out.named, out.draws = state.kind - NONE, state.draws
    out.team_size, out.perfect_soldiers = setup.team_size, setup.perfect_soldiers
    if setup.mission == HOSTAGE_RESCUE:
        out.hostages_left = _mean_hostage_card(state)
    if state.stage <= agenda.DRAFT:
        _observe_draft(state, setup, out)
    for turn in range(2):
        _observe_tokens(state, setup, in_turn(side, turn), out.teams[turn], out.tokens[turn])
        _observe_members(state, setup, seat, turn, out)


@rule
def _mean_hostage_card(state: State) -> int:
    cards = hostages = 0
    for value in range(len(state.hostage_cards)):
        cards += wide(state.hostage_cards[value])
        hostages += wide(state.hostage_cards[value]) * value
    return 100 * hostages // max(cards, 1)


@rule
def _observe_draft(state: State, setup: Setup, out: Observation) -> None:
    for ability in bits.members(state.free_abilities):
        out.ability_prices[ability] = setup.ability_prices[ability] + 1
    for character in bits.members(state.free_characters if setup.renegades else 0):
        side, view = setup.boards[character].sides[ELITE], out.draft[character]
        view.health, view.damage = side.life + side.armor, side.stocks[_FULL_BOARD].damage


@inlined
def _observe_prices(state: State, setup: Setup, side: int, out: Observation) -> None:
    offers, buyer = for_sale(state, setup, side), fighter(state.teams[side])
    if state.card == NONE:  # the fighter's own board is known in advance
        multiply(stock_of(state, setup, buyer.character).asks, 1, out.prices)
        offers = difference(offers, gear_of(buyer.character))
    for gear in bits.members(offers):
        kind, asked = gear_kind(setup, gear), price(state, setup, gear) + 1
        out.prices[kind] = where(out.prices[kind] == 0, asked, min(wide(out.prices[kind]), asked))


@inlined
def _observe_tokens(
    state: State, setup: Setup, side: int, view: TeamView, more: TokensView
) -> None:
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
    for kind in range(GRENADE + 1):
        more.drawn_damage += wide(team.owned[kind] - team.kinds[kind]) * VALUE[kind]
    if state.stage < agenda.GRENADE:
        _observe_draw(setup, team, view, more)
    elif state.stage == agenda.GRENADE:
        more.grenades = count_kind(setup, team, GRENADE, team.drawn)


@inlined
def _observe_draw(setup: Setup, team: Team, view: TeamView, more: TokensView) -> None:
    more.stormed, operator = team.stormed, fighter(team)
    for index in range(team.earlier, team.drawn):
        drawn = team.row[index]
        if drawn.use == PLAIN:
            view.draw[kind_at(setup, team, index)] += 1
            if can(operator, VETERAN) and colour(wide(drawn.token)) == operator.character:
                more.veteran += 1
        elif drawn.use == RUBBER:
            more.rubber += 1


@inlined
def _observe_members(state: State, setup: Setup, seat: int, turn: int, out: Observation) -> None:
    side, sign = in_turn(setup.sides[seat], turn), -1 if turn else 1
    team, enemies = state.teams[side], state.teams[other(side)]
    out.places[turn] = where(team.place < state.pair, team.joined, 0) + team.place - state.pair
    for steps in range(team.joined - 1, -1, -1):
        place = place_after(team, steps)
        operator, view = team.members[place], out.teams[turn].members[steps]
        view.life, view.armor, view.money = operator.life, operator.armor, operator.money
        if operator.seat == seat:
            out.me = steps
        if state.kind != NONE and state.stage == agenda.PURCHASE:
            gear = offer_of(state, setup, operator.character)
            view.asks = 0 if gear == NONE else price(state, setup, gear) + 1
        who = where(operator.life > 0, sign * (1 if steps else 2), 0)
        out.characters[operator.character] = who

        board = out.boards[turn, steps]
        if state.stage > agenda.DRAFT:
            opposite = steps_to(enemies, wide(enemies.paired[place]))
            board.opposite = where(team.paired[place] == place, opposite + 1, 0)
        board.full_life, board.full_armor = operator.board.life, operator.board.armor
        board.damage, board.recovery = operator.board.damage, operator.board.recovery
        _observe_abilities(setup, operator, who, board, out)
        coloured = _of_colour(team.bag, operator.character)
        out.tokens[turn].veteran_bag += where(bits.has(operator.abilities, VETERAN), coloured, 0)


@rule
def _of_colour(bag: Bag, character: int) -> int:
    """A bag keeps running totals, and a board's tokens are numbered in a run."""
    before = FIRST_GEAR + BOARD_GEAR * character - 1
    return wide(bag.totals[before + BOARD_GEAR]) - wide(bag.totals[before])


@inlined
def _observe_abilities(
    setup: Setup, operator: Operator, who: int, board: BoardView, out: Observation
) -> None:
    slot = 0
    for ability in bits.members(operator.abilities):
        developed = can(operator, ability)
        out.developed[ability] = where(developed, who, 0)
        out.undeveloped[ability] = where(developed, 0, who)
        out.ability_prices[ability] = where(developed, 0, setup.ability_prices[ability] + 1)
        board.abilities[slot] = where(developed, ability + 1, -ability - 1)
        slot += 1  # noqa: SIM113 (a compiled `bits.members` cannot be enumerated)
