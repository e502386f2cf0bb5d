"""Operators. Red and blue each build a bag of gear, and fight it out a pair at a time."""

from pathlib import Path

from ...core.spec import GameSpec, Rules
from . import actions, events, observation, picture, prices, rules, scripted, text
from .options import OperatorsOptions
from .pack import OperatorsPack
from .setup import Setup, prepare
from .state import State

RULES = Rules(
    name="operators",
    revision=1,
    pack=OperatorsPack,
    pack_file=Path(__file__).with_name("pack.toml"),
    setup=Setup,
    prepare=prepare,
    tabulate=prices.tabulate,
    state=State,
    observation=observation.Observation,
    actions=actions.ACTIONS,
    events=events.EVENTS,
    decks=events.DECKS,
    reset=rules.reset,
    legal=rules.legal,
    step=rules.step,
    observe=observation.observe,
    resample=rules.resample,
    scripted=scripted.choose,
    names=text.names,
    action_name=text.action_name,
    describe=text.describe,
    picture=picture.draw,
    action_note=text.action_note,
)

GAME = GameSpec("Operators: red and blue build a bag each and battle", RULES, OperatorsOptions)
