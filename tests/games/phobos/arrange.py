"""Laying out a position with the Deimos pack, and reading one back by name."""

import tomllib
from pathlib import Path

import ot_envs
from ot_envs.config.models import parse
from ot_envs.engine.config import Config
from ot_envs.engine.game import scene_of
from ot_envs.engine.scripts import play_script
from ot_envs.engine.single import Single
from ot_envs.games.phobos import RULES, SOLO
from ot_envs.games.phobos.view.text import roster
from tests.support import arranging, state_of

DEIMOS = Path(__file__).with_name("deimos.toml")
PORT, CLINIC, RELAY = 61, 66, 11
SITE_DICE = [6, 1, 6, 6, 1, 1]
CALM = ["Calm 1", "Calm 2", "Calm 3"]


def deimos():
    return tomllib.loads(DEIMOS.read_text(encoding="utf-8"))


def built_in():
    return tomllib.loads(RULES.pack_file.read_text(encoding="utf-8"))


def deal(dice, pack=None, **options):
    components = parse(RULES.pack, pack or deimos(), "pack")
    config = Config("phobos", parse(SOLO.options, options, "options"), components)
    return ot_envs.Game(play_script(Single.seeded(config, 0), 0, dice))


def start(*team, card=None, deck=CALM, at=33, pack=None, **options):
    """Before the first move or, with no team, before recruiting. `card`'s effects lie on top."""
    pack = pack or deimos()
    if card is not None:
        pack["ops"][0]["effects"] = card
        deck = ["Trial", *deck]
    dice = [*SITE_DICE, *deck, *divmod(at, 10)]
    return deal(dice, pack, team=team or None, ops_cards=len(deck), **options)


def put(game, *, friendly=(), crashed=(), mission=None, nexus=None, taz=None, **numbers):
    pack = game.config.pack
    with arranging(game) as state:
        for name in friendly:
            state.friendly |= 1 << [site.name for site in pack.sites()].index(name)
        for name in crashed:
            state.flipped |= 1 << pack.sides()[name][0]
        if mission:
            state.mission = [card.name for card in pack.missions].index(mission)
            state.nexus = _index(game, nexus or cell(game))
        if taz:
            state.sites[0] = _index(game, taz)
            state.friendly |= 1
        for field, number in numbers.items():
            state[field] = number
    return game


def play(game, move, *dice):
    """Fails unless the move is legal and takes exactly these dice and cards."""
    assert move in offered(game)
    game.apply(move, dice=dice)
    return game


def stay(game, *dice):
    return play(game, f"stay in {cell(game)}", *dice)


def pass_operation(game):
    return play(stay(game), "end the phase")


def offered(game):
    return {game.action_name(action) for action in game.legal_actions()}


def destinations(game, how=""):
    return {int(name.split()[-1]) for name in offered(game) if name.startswith(how)}


def cell(game):
    return game.config.pack.map.cells[state_of(game).cell].number


def members(game):
    """The Team's units; a crashed one has a star."""
    return {name + "*" * ("crashed" in notes) for _, name, notes in roster(scene_of(game))}


def deck(game):
    decks = state_of(game).decks
    return [game.config.pack.ops[card].name for card in decks.ops[: decks.left]]


def pile(game, name):
    cards = state_of(game).decks[name]
    return {card.name for i, card in enumerate(game.config.pack.ops) if cards >> i & 1}


def friendly(game):
    sites = game.config.pack.sites()
    return {site.name for i, site in enumerate(sites) if state_of(game).friendly >> i & 1}


def _index(game, number):
    return [cell.number for cell in game.config.pack.map.cells].index(number)
