"""Games on plain test boards, so that no rule test depends on the stand-ins."""

from copy import copy
from functools import cache

from ot_envs import Game
from ot_envs.core.bags import held
from ot_envs.engine.config import Config, configure
from ot_envs.engine.scripts import play_script
from ot_envs.engine.single import Single
from ot_envs.games.operators.data.pack import ABILITIES, OperatorsPack
from ot_envs.games.operators.rules.tokens import acquire
from ot_envs.games.operators.view import text
from tests.support import setup_of, state_of

BOARD = {
    "gear": ["bullet", "bullet", "bulletproof vest", "grenade", "pills", "flash-bang"],
    "casual": {"life": 9, "armor": 2, "prices": [4, 3, 2, 4, 1, 5]},
    "elite": {"life": 7, "armor": 1, "prices": [5, 3, 2, 6, 1, 5]},
}
CHANGE = ["money 1"] * 3  # the only draw that the test pack's starting bag has
FIRST_BATTLE = ["red", *CHANGE, *CHANGE]


@cache
def _pack():
    values = configure("operators").pack.model_dump()
    values["characters"] = [{**character, **BOARD} for character in values["characters"]]
    values["starting_bag"] = {"tokens": [{"token": "money 1", "count": 15}]}
    values["hostage_cards"] = {"values": [3, 4, 5, 6] * 3}
    return OperatorsPack.model_validate(values)


@cache
def _config(options):
    return Config("operators", options, _pack())


def deal(dice, **options):
    config = copy(_config(configure("operators", options).options))
    config.setups = config.setups.copy()  # a test may change it
    return Game(play_script(Single.seeded(config, 0), 0, dice))


def battle(red, blue, *abilities, attacker="red", card=None, **options):
    """The first of each team are one draw into a battle. All have 8 life, no armor and $1."""
    red, blue = red.split(), blue.split()
    if card:
        options["mission"] = "capture_the_point"
    dice = ["A1"] * bool(card) + [1] * (len(red) > 1) + [attacker, *CHANGE, *CHANGE]
    game = deal(dice, red=red, blue=blue, **{"mode": "elite", **options})
    wanted = sum(1 << ABILITIES.index(ability) for ability in abilities)
    for name in red + blue:
        arrange(game, name, 8, 0, 1)
        who(game, name).developed = who(game, name).abilities & wanted
    assert sum(who(game, name).developed for name in red + blue) == wanted
    if card:
        state_of(game).card = [c.name for c in _pack().point_cards].index(card)
    return game


def who(game, name):
    names = [character.name for character in game.config.pack.characters]
    everyone = (operator for team in state_of(game).teams for operator in text.members(team))
    return next(operator for operator in everyone if names[operator.character] == name)


def tracks(game, name):
    """Life, armor and money."""
    operator = who(game, name)
    return operator.life, operator.armor, operator.money


def arrange(game, name, life, armor=0, money=0):
    operator = who(game, name)
    operator.life, operator.armor, operator.money = life, armor, money


def team(game, colour):
    return state_of(game).teams[["red", "blue"].index(colour)]


def stock(game, colour, *tokens, count=1):
    names = text.token_names(game.config.pack)
    for token in tokens:
        acquire(setup_of(game), team(game, colour), names.index(token), count)


def in_bag(game, colour, token):
    return held(team(game, colour).bag, text.token_names(game.config.pack).index(token))


def draw(game, red=(), blue=(), then=(), sizes=(3, 3)):
    """Press on, with these tokens slipped into the bags. Hostages fill the hands up to `sizes`."""
    hands = []
    for colour, tokens, size in zip(("red", "blue"), (red, blue), sizes, strict=True):
        hands.append([*tokens, *["hostage"] * (size - len(tokens))])
        stock(game, colour, *hands[-1])
    first = state_of(game).attacker
    game.apply("press on", dice=[*hands[first], *hands[1 - first], *then])


def offered(game):
    return [game.action_name(action) for action in game.legal_actions()]


def play(game, *moves):
    """Moves that roll no dice."""
    for move in moves:
        game.apply(move, dice=[])


def last_battle(game):
    return next(line for line in reversed(game.log()) if " attacks " in line)
