"""Operator Tactics: HVT. Five challenges, then three turns to bring the target down."""

from pathlib import Path

from ot_envs.core.spec import GameSpec, Rules

from . import scripted
from .data.options import CoopOptions, DuelOptions, SoloOptions
from .data.pack import HvtPack
from .data.setup import Setup, prepare
from .rules import actions, events, flow
from .rules.state import State
from .view import observation, odds, picture, text

RULES = Rules(
    name="hvt",
    revision=1,
    pack=HvtPack,
    pack_file=Path(__file__).parent / "data" / "pack.toml",
    setup=Setup,
    prepare=prepare,
    tabulate=odds.tabulate,
    state=State,
    observation=observation.Observation,
    entities=observation.ENTITIES,
    pack_ordered=("revealed",),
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
    dealt_names=text.DEALT_NAMES,
    action_name=text.action_name,
    describe=text.describe,
    primer_file=Path(__file__).parent / "view" / "primer.txt",
    draw=picture.draw,
    question=lambda scene, seat: text.status(scene),
    action_note=text.action_note,
)

SOLO = GameSpec("HVT: lead a team through five challenges to the target", RULES, SoloOptions)
DUEL = GameSpec("HVT: one seat builds the gauntlet, the other runs it", RULES, DuelOptions)
COOP = GameSpec("HVT: two to four seats take turns in command", RULES, CoopOptions)
