"""Pig, the dice game: roll to build a pot, or bank it. A 1 loses the pot."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from ot_envs.core.actions import ActionTable
from ot_envs.core.dice import roll
from ot_envs.core.events import EventTable, report
from ot_envs.core.features import Means
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Int16, Record
from ot_envs.core.spec import GameSetup, GameSpec, GameState, Options, Pack, Rules, Seat, finish


class PigPack(Pack):
    sides: int = Field(ge=2, le=20)


class PigOptions(Options):
    goal: int = Field(30, ge=1, le=100, description="the score that wins")

    def seating(self):
        return Seat("north", 0, "player"), Seat("south", 1, "player")


class Setup(GameSetup):
    die: int
    goal: int


class State(GameState):
    scores: Annotated[Array[int], 2]
    pot: int


class Observation(Record):
    needed: Annotated[Array[Int16], 2, Means("points to go", 100, labels=("mine", "theirs"))]
    pot: Annotated[Int16, Means("points at stake", 100)]


ACTIONS = ActionTable()
ROLL, BANK = ACTIONS.add("roll"), ACTIONS.add("bank")
EVENTS = EventTable()
ROLLED = EVENTS.add("{who:seat} rolls {face}.")


def prepare(setup, pack, options):
    setup.die, setup.goal = pack.sides, options.goal


@rule
def reset(state, setup, table):
    state.to_move = roll(table, 2) - 1


@rule
def legal(state, setup, mask):
    mask[ROLL] = True
    mask[BANK] = state.pot > 0


@rule
def step(state, setup, table, verb, argument):
    seat = state.to_move
    if verb == ROLL:
        face = roll(table, setup.die)
        report(table, ROLLED, seat, face)
        state.pot = 0 if face == 1 else state.pot + face
    else:
        state.scores[seat] += state.pot
        state.pot = 0
    if state.scores[seat] + state.pot >= setup.goal:
        finish(state, setup.sides[seat])
    elif state.pot == 0:
        state.to_move = 1 - seat


@rule
def observe(state, setup, seat, out):
    out.needed[0] = setup.goal - state.scores[seat]
    out.needed[1] = setup.goal - state.scores[1 - seat]
    out.pot = state.pot


@rule
def resample(state, setup, table, seat):
    """Nothing is hidden."""


@rule
def scripted(state, setup, mask, noise):
    return BANK if state.pot >= 20 else ROLL


RULES = Rules(
    name="pig",
    revision=1,
    pack=PigPack,
    pack_file=Path(__file__).with_name("pig.toml"),
    setup=Setup,
    prepare=prepare,
    state=State,
    observation=Observation,
    actions=ACTIONS,
    events=EVENTS,
    decks=(),
    reset=reset,
    legal=legal,
    step=step,
    observe=observe,
    resample=resample,
    scripted=scripted,
    names=lambda scene: {"seat": [seat.name for seat in scene.seats]},
    action_name=lambda scene, verb, argument: ACTIONS.names[verb],
    describe=lambda scene, seat: f"Scores {scene.state.scores.tolist()}, pot {scene.state.pot}",
)
SPEC = GameSpec("Pig: press your luck with one die", RULES, PigOptions)
