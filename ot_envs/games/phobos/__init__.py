"""Phobos Rising! Insurgency on Mars. Find the mission, reach its Nexus and resolve it in time."""

from pathlib import Path

from ...core.spec import GameSpec, Rules
from . import actions, events, observation, picture, rules, scripted, text
from .options import PhobosOptions
from .pack import PhobosPack
from .setup import Setup, prepare
from .state import State

RULES = Rules(
    name="phobos",
    revision=1,
    pack=PhobosPack,
    pack_file=Path(__file__).with_name("pack.toml"),
    setup=Setup,
    prepare=prepare,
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
    place_verbs=(actions.CELL,),
)

SOLO = GameSpec("Phobos Rising!: lead a team on a mission or a campaign", RULES, PhobosOptions)
