"""Phobos Rising! Insurgency on Mars. Find the mission, reach its Nexus and resolve it in time."""

from pathlib import Path

from ot_envs.core.spec import GameSpec, Rules

from . import scripted
from .data.options import PhobosOptions
from .data.pack import PhobosPack
from .data.setup import Setup, prepare
from .rules import actions, events, flow
from .rules.state import State
from .view import observation, picture, text

RULES = Rules(
    name="phobos",
    revision=2,
    pack=PhobosPack,
    pack_file=Path(__file__).parent / "data" / "pack.toml",
    setup=Setup,
    prepare=prepare,
    state=State,
    observation=observation.Observation,
    entities=observation.ENTITIES,
    pack_ordered=("mission.could_be", "cell_site"),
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
    glance=text.glance,
    secrets=text.secrets,
    face_down_decks=(events.OPS_DECK,),
    dice_note="A cell takes two dice: its tens, then its ones. For the Tactical Edge, the Team's "
    "die comes first.",
    action_note=text.action_note,
    place_verbs=(actions.CELL,),
)

SOLO = GameSpec("Phobos Rising!: lead a team on a mission or a campaign", RULES, PhobosOptions)
