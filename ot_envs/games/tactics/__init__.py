"""Operator Tactics. A squad of operators, a board of 36 by 36 inches, and one die."""

from pathlib import Path

from ot_envs.core.spec import GameSpec, Rules

from . import scripted
from .data import lists
from .data.options import CampaignOptions, GmOptions, SkirmishOptions, SoloOptions
from .data.pack import TacticsPack
from .data.setup import Setup
from .rules import actions, events
from .rules.flow import loop, questions
from .rules.state import State
from .view import features, notes, observation, picture, planes, text

RULES = Rules(
    name="tactics",
    revision=2,
    pack=TacticsPack,
    pack_file=Path(__file__).parent / "data" / "pack.toml",
    setup=Setup,
    prepare=lists.prepare,
    state=State,
    observation=features.Observation,
    entities=features.ENTITIES,
    planes=planes.Planes,
    actions=actions.ACTIONS,
    events=events.EVENTS,
    decks=(),
    reset=loop.reset,
    legal=questions.legal,
    step=loop.step,
    observe=observation.observe,
    observe_planes=planes.observe_planes,
    resample=loop.resample,
    scripted=scripted.choose,
    names=text.names,
    action_name=text.action_name,
    describe=text.describe,
    primer_file=Path(__file__).parent / "view" / "primer.txt",
    draw=picture.draw,
    question=text.status,
    glance=text.glance,
    dice_note="When both sides roll, the first side's die comes first. A scatter takes its "
    "distance, then a D8: north, east, south, west, northeast, southeast, southwest, northwest. "
    "When a guard has gone missing, a die gives the rounds until that is noticed.",
    action_note=notes.action_note,
    place_verbs=(actions.PLACE, actions.DOOR),
)

SOLO = GameSpec("Operator Tactics: a squad against the Enemy AI", RULES, SoloOptions)
CAMPAIGN = GameSpec("Operator Tactics: three linked solo jobs", RULES, CampaignOptions)
SKIRMISH = GameSpec("Operator Tactics: two squads, built unseen", RULES, SkirmishOptions)
GM = GameSpec("Operator Tactics: a squad against NPCs that a seat plays", RULES, GmOptions)
