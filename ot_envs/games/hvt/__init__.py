"""Operator Tactics: HVT. Five challenges, then three turns to bring the target down."""

from pathlib import Path

from ...core.spec import GameSpec, Rules
from . import actions, events, observation, odds, picture, rules, scripted, text
from .options import CoopOptions, DuelOptions, SoloOptions
from .pack import HvtPack
from .setup import Setup, prepare
from .state import State

RULES = Rules(
    name="hvt",
    revision=1,
    pack=HvtPack,
    pack_file=Path(__file__).with_name("pack.toml"),
    setup=Setup,
    prepare=prepare,
    tabulate=odds.tabulate,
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

SOLO = GameSpec("HVT: lead a team through five challenges to the target", RULES, SoloOptions)
DUEL = GameSpec("HVT: one seat builds the gauntlet, the other runs it", RULES, DuelOptions)
COOP = GameSpec("HVT: two to four seats take turns in command", RULES, CoopOptions)
