"""Operators. Red and blue each build a bag of gear, and fight it out a pair at a time."""

from pathlib import Path

from ot_envs.core.spec import GameSpec, Rules

from . import scripted
from .data.options import OperatorsOptions
from .data.pack import OperatorsPack
from .data.setup import Setup, prepare
from .rules import actions, boards, events, flow
from .rules.state import State
from .view import features, observation, picture, text

RULES = Rules(
    name="operators",
    revision=2,
    pack=OperatorsPack,
    pack_file=Path(__file__).parent / "data" / "pack.toml",
    setup=Setup,
    prepare=prepare,
    tabulate=boards.tabulate,
    state=State,
    observation=features.Observation,
    entities=features.ENTITIES,
    actions=actions.ACTIONS,
    events=events.EVENTS,
    decks=events.DECKS,
    reset=flow.reset,
    legal=flow.legal,
    step=flow.step,
    observe=observation.observe,
    resample=flow.resample,
    scripted=scripted.choose,
    names=text.names,
    action_name=text.action_name,
    describe=text.describe,
    primer_file=Path(__file__).parent / "view" / "primer.txt",
    draw=picture.draw,
    question=lambda scene, seat: text.status(scene),
    dice_note="The die before a combat picks the pair that fights first, in the teams' order. "
    "The team that is drawn before a battle attacks, and draws its tokens first.",
    action_note=text.action_note,
)

GAME = GameSpec("Operators: red and blue build a bag each and battle", RULES, OperatorsOptions)
