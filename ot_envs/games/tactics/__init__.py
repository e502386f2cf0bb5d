"""Operator Tactics. A squad of operators, a table of 36 by 36 inches, and one die."""

from pathlib import Path

from ...core.spec import GameSpec, Rules
from . import actions, events, lists, observation, picture, questions, rules, scripted, text
from .options import CampaignOptions, GmOptions, SkirmishOptions, SoloOptions
from .pack import TacticsPack
from .setup import Setup
from .state import State

RULES = Rules(
    name="tactics",
    revision=1,
    pack=TacticsPack,
    pack_file=Path(__file__).with_name("pack.toml"),
    setup=Setup,
    prepare=lists.prepare,
    state=State,
    observation=observation.Observation,
    actions=actions.ACTIONS,
    events=events.EVENTS,
    decks=(),
    reset=rules.reset,
    legal=questions.legal,
    step=rules.step,
    observe=observation.observe,
    resample=rules.resample,
    scripted=scripted.choose,
    names=text.names,
    action_name=text.action_name,
    describe=text.describe,
    picture=picture.draw,
    action_note=text.action_note,
    place_verbs=(actions.PLACE, actions.DOOR),
)

SOLO = GameSpec("Operator Tactics: a squad against the Enemy AI", RULES, SoloOptions)
CAMPAIGN = GameSpec("Operator Tactics: three linked solo jobs", RULES, CampaignOptions)
SKIRMISH = GameSpec("Operator Tactics: two squads, built unseen", RULES, SkirmishOptions)
GM = GameSpec("Operator Tactics: a squad against NPCs that a seat plays", RULES, GmOptions)
