"""Rules of thumb: score each legal action against passing, and take the first of the best.

Scores are in hundredths of a point of damage. The weights were tuned by simulated games.
"""

from typing import Annotated

import numpy as np

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Record, scratch, wide
from ot_envs.core.spec import NONE
from ot_envs.core.streams import below

from .data import pack
from .data.setup import CAPTURE_THE_POINT, HOSTAGE_RESCUE, Setup
from .data.tokens import ARMOR, BLAST, EFFECT, FLASH, LIFE, MONEY, PIERCING, VALUE
from .rules import actions, agenda
from .rules.boards import price, stock_of
from .rules.evaluation import absorbed
from .rules.missions import CARDS_TO_CAPTURE
from .rules.picks import token_owner
from .rules.purchase import cheapest, for_sale, offer_of
from .rules.sets import difference
from .rules.state import PLAIN, RUBBER, Operator, State, Team
from .rules.team import bystander_who_can, can, fighter, in_turn, living, named_by, other
from .rules.tokens import count_kind, effect_of, is_weapon, kind_at, kind_value, next_hand, value_at
from .view.odds import CERTAIN, knockout_odds

# A pair of weights holds in the last combat, and then while more combats are to come.
_LAST_COMBAT, _MORE_COMBATS = range(2)

# Drawing: a point of each effect, in the order of data/tokens.py, and what comes on top.
_POINT = np.array([80, 100, 95, 150, 70, 105, 0, 0])
_COIN = np.array([40, 80])
_FLASH_BANG = 100
_TRASHING = 105  # a grenade's second use
_STORM = 150  # a bullet's, with Bullet storm
_CAMOUFLAGE = 420  # a vest's, with Camouflage
_PER_DRAW = 60  # of Surveillance, Scout or Drone
_ADRENALIN = 210  # the money that is given up for 1 life, at most
_RUBBER = 110  # on top of the two tokens that a rubber bullet costs the enemy

# Pressing on.
_BOLDNESS = 80
_KNOCKOUT = 500
_IDLE_COIN = 35  # for each coin that waits for the battle to end, and that a fall would lose
_FRAILTY = 25  # for each point of life and armor that the enemy has more, and so could lose

# Owning: a token that is not listed is worth only its money.
_GEAR = {
    "knife": (105, 105), "bullet": (315, 220), "3-bullet": (440, 410), "grenade": (10, 125),
    "flash-bang": (55, 45), "helmet": (30, 25), "bulletproof vest": (135, 180),
    "assault shield": (295, 250), "pills": (65, 65), "health pack": (180, 165),
}  # fmt: skip
_OWNED = np.array([_GEAR.get(kind, (0, 0)) for kind in pack.KINDS])
_OWNED_COIN = np.array([0, 20])
_OWNED_BLAST = 90  # more, for each enemy that a grenade hits
_OWNED_TRASHING = 150  # more, for a grenade in a long game
_OWNED_BONUS = 60  # more, for each point that an ability or a card adds
_PRICE = 30  # of each coin spent, in choosing between two purchases
_LEAN_BAG = 6  # too few tokens to trash another

# What each ability adds, on the same scale as a token's lead over the bag's average.
_GAINS = {
    "Surveillance": (205, 80), "Drone": (145, 240), "Bullet storm": (85, 140),
    "Guerilla tactics": (100, 130), "Scout": (430, 280), "Knife specialist": (125, 190),
    "Grenade specialist": (30, 55), "Nanotechnology": (620, 225), "Commander": (0, 0),
    "Veteran": (50, 150), "Adrenalin burst": (460, 180), "First aid": (35, 5),
    "Sledgehammer": (110, 170), "Regeneration": (0, 5), "Sacrifice": (20, 210),
    "Impenetrable": (50, 100), "Camouflage": (0, 150), "Target scope": (220, 220),
    "Rubber bullet": (0, 5), "Teamwork": (0, 230),
}  # fmt: skip
_ABILITY = np.array([_GAINS[ability] for ability in pack.ABILITIES])
_FRAIL = 4  # life and armor below which an ability gains less in the last combat

# Money is worth less as the game runs out, and as the things to buy do.
_LONG_GAME = 40  # in a team's points of life and armor
_LONG_LIST = 35  # in coins still to be spent


class _Worths(Record):
    """A token's worth, by kind."""

    of: Annotated[Array[int], len(pack.KINDS)]


@rule
def choose(state: State, setup: Setup, mask: Mask, noise: int) -> int:
    if state.stage == agenda.PRESS:
        return actions.PRESS_ON if _edge(state, setup) > 0 else actions.STOP
    mine, theirs = scratch(_Worths), scratch(_Worths)
    if state.kind == NONE and agenda.GRENADE <= state.stage <= agenda.SLEDGEHAMMER:
        _rate_for_owning(state, setup, state.side, mine)
    elif state.kind == NONE and agenda.DRAW < state.stage < agenda.GRENADE:
        _rate_for_drawing(state, setup, state.side, mine)
        _rate_for_drawing(state, setup, other(state.side), theirs)
    best, best_score = NONE, 0
    for action in bits.members(state.choices):
        score = 0 if action == actions.PASS else _score(state, setup, mine, theirs, action, noise)
        if best == NONE or score > best_score:
            best, best_score = action, score
    return best


@rule
def _score(
    state: State, setup: Setup, mine: _Worths, theirs: _Worths, action: int, noise: int
) -> int:
    stage, team = state.stage, state.teams[state.side]
    if stage == agenda.PURCHASE:
        return _purchase_score(state, setup, mine, action)
    if state.kind != NONE:  # spare my own colours, and go for the enemy's
        return 1 if action >= actions.ENEMY else 0
    if action >= actions.CHARACTER:  # the boards are evenly matched
        return 0 if stage == agenda.BAN else below(noise, action, 100)
    if action >= actions.ABILITY:
        return wide(_ABILITY[action - actions.ABILITY, _horizon(state, setup)])
    if action >= actions.FRIEND:  # the sturdiest commands, the frailest is helped
        health = _health(named_by(state, action))
        if stage == agenda.SWAP:
            return 0
        return health if stage == agenda.PICK_COMMANDER else 2 * pack.TRACK - health
    if action >= actions.TOKEN:
        return _token_score(state, setup, mine, theirs, action - actions.TOKEN)
    if action == actions.DRAW_EXTRA:
        return 1
    if action == actions.FOCUS:
        return 3 - living(state.teams[other(state.side)])
    # Commander hands out what would be lost, and evens the two out.
    giver, recipient = fighter(team), team.members[state.partner]
    if action == actions.GIVE_LIFE:
        kept, held = giver.life + wide(team.tally.value[LIFE]), recipient.life
    else:
        kept, held = giver.armor + wide(team.tally.value[ARMOR]), recipient.armor
    return max(kept - pack.TRACK, kept - held - 3)


@rule
def _health(operator: Operator) -> int:
    return operator.life + operator.armor


@rule
def _horizon(state: State, setup: Setup) -> int:
    """Whether another combat is sure to follow this one."""
    if setup.mission == HOSTAGE_RESCUE:
        left = pack.COMBATS - state.combats
    elif setup.mission == CAPTURE_THE_POINT:
        left = CARDS_TO_CAPTURE - max(state.teams[0].cards, state.teams[1].cards)
    else:
        left = 1
    return _MORE_COMBATS if left > 1 or state.victor != NONE else _LAST_COMBAT


@rule
def _future(state: State, setup: Setup) -> int:
    """How much of a long game is left, in percent."""
    if _horizon(state, setup) == _MORE_COMBATS:
        return 100
    least = _LONG_GAME
    for side in range(2):
        team, health = state.teams[side], 0
        for place in range(team.joined):
            health += _health(team.members[place])
        least = min(least, health)
    return 100 * least // _LONG_GAME


@rule
def _use_for_money(state: State, setup: Setup, side: int) -> int:
    """How much of its full worth another coin has, in percent."""
    team, wanted = state.teams[side], 0
    for place in range(team.joined):
        operator = team.members[place]
        wanted += wide(stock_of(state, setup, operator.character).cost) - operator.money
        for ability in bits.members(difference(operator.abilities, operator.developed)):
            wanted += setup.ability_prices[ability]
    return _future(state, setup) * min(max(wanted, 0), _LONG_LIST) // _LONG_LIST


@rule
def _rate_for_drawing(state: State, setup: Setup, side: int, worths: _Worths) -> None:
    """What each token would do for a team's fighter in this battle."""
    team, enemies = state.teams[side], state.teams[other(side)]
    operator = fighter(team)
    coin = wide(_COIN[_horizon(state, setup)]) * _use_for_money(state, setup, side)
    for kind in range(len(pack.GEAR)):
        if not team.owned[kind]:
            continue
        effect, value = wide(EFFECT[kind]), kind_value(state, setup, team, kind)
        worth = wide(_POINT[effect]) * value
        if effect == BLAST:
            worth = worth * living(enemies) + _TRASHING
        elif effect == FLASH:
            worth += _FLASH_BANG
        elif effect == ARMOR:
            worth = wide(_POINT[ARMOR]) * min(value, pack.TRACK + 1 - operator.armor)
        elif effect == LIFE:
            value += 1 if can(operator, pack.REGENERATION) else 0
            worth = wide(_POINT[LIFE]) * min(value, pack.TRACK + 1 - operator.life)
        elif effect == MONEY:
            value = min(value, pack.TRACK - operator.money)
            worth = coin * value // 100
            if can(operator, pack.ADRENALIN_BURST) and state.stage != agenda.ADRENALIN:
                worth = max(worth, wide(_POINT[LIFE]))
            if can(operator, pack.TEAMWORK) and state.stage != agenda.ADRENALIN:
                worth += wide(_POINT[ARMOR]) * (living(team) - 1)
        worths.of[kind] = worth
    if can(operator, pack.GUERILLA_TACTICS):
        worths.of[pack.KNIFE] += _POINT[ARMOR]
    if can(operator, pack.BULLET_STORM):
        worths.of[pack.BULLET] += _STORM
        worths.of[pack.THREE_BULLET] += _STORM
    if can(operator, pack.CAMOUFLAGE):
        worths.of[pack.VEST] += _CAMOUFLAGE


@rule
def _rate_for_owning(state: State, setup: Setup, side: int, worths: _Worths) -> None:
    """What each token would do for a team over the rest of the game."""
    team, enemies = state.teams[side], state.teams[other(side)]
    horizon = _horizon(state, setup)
    coin = wide(_OWNED_COIN[horizon]) * _use_for_money(state, setup, side) // 100
    for kind in range(len(pack.GEAR)):
        bonus = kind_value(state, setup, team, kind) - wide(VALUE[kind])
        worths.of[kind] = _OWNED[kind, horizon] + _OWNED_BONUS * bonus
        if EFFECT[kind] == MONEY:
            worths.of[kind] += coin * VALUE[kind]
    targets = enemies.joined if horizon == _MORE_COMBATS else living(enemies)
    worths.of[pack.GRENADE] += _OWNED_BLAST * targets
    worths.of[pack.GRENADE] += _OWNED_TRASHING * _future(state, setup) // 100


@rule
def _mean(worths: _Worths, counts: Array[int]) -> int:
    """The worth of one token out of so many of each kind."""
    total = tokens = 0
    for kind in range(len(counts)):
        total += wide(counts[kind]) * worths.of[kind]
        tokens += wide(counts[kind])
    return total // max(tokens, 1)


@rule
def _edge(state: State, setup: Setup) -> int:
    """How much more the next draw promises the attacker than the defender."""
    edge = _BOLDNESS
    for turn in range(2):
        promise = _promise(state, setup, in_turn(state.side, turn))
        edge += -promise if turn else promise
    return edge


@rule
def _promise(state: State, setup: Setup, side: int) -> int:
    """What one side stands to gain from another draw, less what it puts at risk."""
    team, worths = state.teams[side], scratch(_Worths)
    operator = fighter(team)
    _rate_for_drawing(state, setup, side, worths)
    promise = next_hand(team) * _mean(worths, team.kinds)
    for ability in (pack.SURVEILLANCE, pack.SCOUT, pack.DRONE):
        promise += _PER_DRAW if can(operator, ability) else 0
    promise += _KNOCKOUT * knockout_odds(state, setup, side) // CERTAIN
    return promise - _FRAILTY * _health(operator) - _IDLE_COIN * operator.money


@rule
def _ability_gain(state: State, setup: Setup, buyer: Operator, ability: int) -> int:
    """Gear stays with the team, but an ability is out of the combat with its owner."""
    if _horizon(state, setup) == _MORE_COMBATS:
        return wide(_ABILITY[ability, _MORE_COMBATS])
    return wide(_ABILITY[ability, _LAST_COMBAT]) * min(_health(buyer), _FRAIL) // _FRAIL


@rule
def _purchase_score(state: State, setup: Setup, worths: _Worths, action: int) -> int:
    """Buy what raises the bag's average most for its price, and nothing that lowers it."""
    if state.kind != NONE:
        return -price(state, setup, offer_of(state, setup, named_by(state, action).character))
    team = state.teams[state.side]
    if action >= actions.ABILITY:
        gain = _ability_gain(state, setup, fighter(team), action - actions.ABILITY)
        cost = setup.ability_prices[action - actions.ABILITY]
    else:
        kind, offers = action - actions.TOKEN, for_sale(state, setup, state.side)
        gain = worths.of[kind] - _mean(worths, team.owned)
        cost = price(state, setup, cheapest(state, setup, offers, kind))
    return gain + _PRICE * (pack.TRACK - cost) if gain > 0 else 0


@rule
def _token_score(state: State, setup: Setup, mine: _Worths, theirs: _Worths, kind: int) -> int:
    stage, team, enemies = state.stage, state.teams[state.side], state.teams[other(state.side)]
    if stage == agenda.SACRIFICE:
        return _sacrifice_score(state, setup, team, kind)
    if stage == agenda.CAMOUFLAGE:
        return theirs.of[kind]
    if stage == agenda.ADRENALIN:
        return 0 if fighter(team).life == pack.TRACK else _ADRENALIN - mine.of[kind]
    if stage >= agenda.GRENADE:
        lean = team.in_bag + team.drawn <= _LEAN_BAG
        return 0 if lean else _mean(mine, team.owned) - mine.of[kind]
    usual = _mean(theirs, enemies.kinds)
    if stage == agenda.SURVEILLANCE:
        luck = 0
        for index in range(enemies.earlier, enemies.drawn):
            if enemies.row[index].use == PLAIN:
                luck += theirs.of[kind_at(setup, enemies, index)] - usual
        return luck - mine.of[kind]
    if stage == agenda.SCOUT:
        return theirs.of[kind] - usual
    # One rubber bullet costs the enemy two tokens, but only if the battle goes on.
    for index in range(team.earlier, team.drawn):
        if team.row[index].use == RUBBER:
            return 0
    flashes = count_kind(setup, team, pack.FLASH_BANG, team.drawn)
    if state.side != state.attacker or not team.in_bag or flashes:
        return 0
    return 2 * usual + _RUBBER - mine.of[kind]


@rule
def _sacrifice_score(state: State, setup: Setup, team: Team, kind: int) -> int:
    """Take the biggest blow that I survive, if I am then still the healthier."""
    enemies, guard = token_owner(state), team.members[bystander_who_can(team, pack.SACRIFICE)]
    blow = incoming = 0
    for index in range(enemies.earlier, enemies.drawn):
        drawn = kind_at(setup, enemies, index)
        if enemies.row[index].use == PLAIN and is_weapon(drawn):
            value = value_at(state, setup, enemies, index)
            incoming += value
            blow = max(blow, value) if drawn == kind else blow
    piercing = blow if effect_of(enemies, kind) == PIERCING else 0
    survives = blow - absorbed(guard, piercing, blow - piercing) < guard.life
    return blow if survives and _health(guard) - blow > _health(fighter(team)) - incoming else 0
