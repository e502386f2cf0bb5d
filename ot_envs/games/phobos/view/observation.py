"""What the player sees, as numbers. Whatever is unknown, hidden or absent is 0."""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.features import Means
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Int16, Record, wide
from ot_envs.core.spec import NONE, OVER

from ..data.pack import MAX_CELLS, MAX_MISSIONS, MAX_OPFOR, MAX_OPS, MAX_TEAM_POINTS, MAX_UNITS
from ..data.setup import END, MAX_SITES, NET_RUN, Setup
from ..data.values import total, value_of
from ..data.vocabulary import STRENGTH, SYMBOLS
from ..rules import combat, memory, movement, operation, rolls, team
from ..rules.mission import missions_left
from ..rules.state import (
    CHOICE,
    FOR_CHALLENGE,
    MISSION_PART,
    ONE_SHOT,
    PHASES,
    State,
)
from . import odds

_FAR = 10  # cells
_SYMBOL_COUNT = len(SYMBOLS)
_ANY_SYMBOL = (1 << _SYMBOL_COUNT) - 1


class UnitView(Record):
    side: Annotated[Int16, Means("in the Team: 1 on its front, -1 on its back", signed=True)]
    combat: Annotated[Int16, Means("the combat strength that it shows", 4)]
    symbols: Annotated[Int16, Means("the number of symbols that it shows", 3)]
    move: Annotated[Int16, Means("the movement value that it shows", 5)]


class MissionView(Record):
    revealed: Annotated[Int16, Means("the mission card is face up")]
    could_be: Annotated[Array[Int16], MAX_MISSIONS, Means("it is, or could be, that card")]
    distance: Annotated[Int16, Means("cells from the Team to the Nexus", _FAR)]
    opfor: Annotated[Int16, Means("OPFOR units that Mission Resolution would meet", 12)]
    symbols: Annotated[Array[Int16], len(SYMBOLS), Means("the objective counts", labels=SYMBOLS)]
    positives: Annotated[Int16, Means("positives that the objective needs", 6)]
    chance: Annotated[Int16, Means("percent chance of them, as the Team stands", 100)]


class BattleView(Record):
    opfor: Annotated[Array[Int16], 2 * MAX_OPFOR, Means("counters that each hit action names", 4)]
    relief: Annotated[Array[Int16], 2 * MAX_OPFOR, Means("OPFOR dice that this hit removes", 4)]
    strength: Annotated[Int16, Means("the OPFOR's dice", 24)]
    hits_to_win: Annotated[Int16, Means("hits that would eliminate the OPFOR", 24)]
    hits: Annotated[Int16, Means("hits to assign", 8)]
    edge: Annotated[Int16, Means("the Team has the Tactical Edge")]
    opfor_to_fire: Annotated[Int16, Means("the OPFOR has yet to fire in this round")]


class Observation(Record):
    phase: Annotated[Array[Int16], len(PHASES), Means("the decision at hand", labels=PHASES)]
    campaign: Annotated[Int16, Means("campaign=true")]
    every_positive_counts: Annotated[Int16, Means("every_positive_counts=true")]
    cancelling: Annotated[Int16, Means("burnout_cancelling: 1 optional, -1 required", signed=True)]
    accomplished: Annotated[Int16, Means("missions won", MAX_MISSIONS)]
    failures_left: Annotated[Int16, Means("failed missions that would lose the game", 5)]
    operations_left: Annotated[Int16, Means("Operations before max_operations", 100)]

    net: Annotated[Int16, Means("the NET level", 8)]
    team_points: Annotated[Int16, Means("Team Points", 20)]
    ops: Annotated[Int16, Means("cards in the Ops deck", MAX_OPS)]
    reserve: Annotated[Int16, Means("cards in the Reserve deck", MAX_OPS)]
    symbols: Annotated[Array[Int16], len(SYMBOLS), Means("dice for that symbol", 8, labels=SYMBOLS)]
    strength: Annotated[Int16, Means("the Team's dice in combat", 24)]
    hits_to_lose: Annotated[Int16, Means("hits that would eliminate every troop", 24)]
    crashed: Annotated[Int16, Means("crashed troops", 6)]
    speed: Annotated[Int16, Means("the Team's movement value", 5)]
    opfor_here: Annotated[Int16, Means("OPFOR units that a plain combat here would meet", 12)]

    acted: Annotated[Int16, Means("this Operation's special action has been taken")]
    may_skip: Annotated[Int16, Means("the Operation before this one had its card")]
    resolving: Annotated[Int16, Means("this is the Mission Resolution Phase")]
    run_dice: Annotated[Int16, Means("dice that a card adds to this Operation's NET Run", 4)]
    positives: Annotated[Int16, Means("positives still to use", 4)]
    burnouts: Annotated[Int16, Means("Burnouts still to suffer", 4)]
    stakes: Annotated[Int16, Means("the Win/Lose number, or the first option's amount", 4)]
    dice: Annotated[Int16, Means("dice in hand, while one-shot gear may add more", 24)]
    chance: Annotated[Int16, Means("their percent chance at the challenge or objective", 100)]

    mission: MissionView
    battle: BattleView
    units: Annotated[Array[UnitView], MAX_UNITS]
    site_distance: Annotated[
        Array[Int16],
        MAX_SITES,
        Means("1 + cells to the TAZ, then each installation; negative if OPFOR", _FAR, signed=True),
    ]
    cell_site: Annotated[
        Array[Int16],
        MAX_CELLS,
        Means("1 + the site's number; negative if OPFOR", MAX_SITES, signed=True),
    ]
    cell_nearness: Annotated[
        Array[Int16], MAX_CELLS, Means("10 less the cells to the Nexus; until then, the Team", _FAR)
    ]
    card_next: Annotated[
        Array[Int16], MAX_OPS, Means("could be the next card; -1: in play", signed=True)
    ]
    card_place: Annotated[
        Array[Int16], MAX_OPS, Means("its known place in the Ops deck, from 1", MAX_OPS)
    ]


@rule
def observe(state: State, setup: Setup, seat: int, out: Observation) -> None:
    if state.to_move != OVER:
        out.phase[state.phase] = 1
    out.campaign = setup.campaign
    out.every_positive_counts = setup.actions[NET_RUN].each_positive
    out.cancelling = wide(setup.may_cancel) - wide(setup.must_cancel)
    out.accomplished = bits.count(state.accomplished)
    out.failures_left = setup.campaign_failures - state.failures
    out.operations_left = setup.max_operations - state.operation
    out.net = state.net
    out.team_points = min(state.team_points, MAX_TEAM_POINTS)  # a pack can pay out without limit
    out.opfor_here = combat.opfor_called(state, setup, state.cell, state.net)
    values = team.full_values(state, setup)
    _observe_team(state, setup, values, out)
    _observe_operation(state, setup, out)
    _observe_mission(state, setup, values, out.mission)
    _observe_map(state, setup, out)
    _observe_cards(state, out)
    if state.battle.hits_to_win:
        _observe_battle(state, setup, out.battle)


@rule
def _observe_team(state: State, setup: Setup, values: int, out: Observation) -> None:
    for symbol in range(_SYMBOL_COUNT):
        out.symbols[symbol] = value_of(values, symbol)
    out.strength = value_of(values, STRENGTH)
    out.hits_to_lose = odds.hits_to_lose(state, setup)
    out.crashed = bits.count(team.crashed(state, setup))
    out.speed = movement.speed(setup, state.team, state.flipped)
    for unit in bits.members(state.team):
        view, side = out.units[unit], team.side_up(setup, unit, state.flipped)
        view.side = 1 - 2 * (state.flipped >> unit & 1)
        view.combat = value_of(side.values, STRENGTH)
        view.symbols = total(side.values, _ANY_SYMBOL)
        view.move = side.move


@rule
def _observe_operation(state: State, setup: Setup, out: Observation) -> None:
    out.acted = state.action != NONE
    out.may_skip = operation.may_skip(state)
    out.resolving = state.part == MISSION_PART
    out.run_dice = state.run_dice
    out.positives = state.positives
    out.burnouts = state.burnouts
    if state.step != END:
        step = setup.steps[state.step]
        out.stakes = setup.steps[step.then].amount if state.phase == CHOICE else step.stakes
    if state.phase == ONE_SHOT:
        dice = rolls.dice_in_hand(state)
        out.dice = dice
        if state.rolling == FOR_CHALLENGE:
            out.chance = odds.percent(dice, setup.steps[state.step].amount)


@rule
def _observe_mission(state: State, setup: Setup, values: int, view: MissionView) -> None:
    if state.mission == NONE:
        left = missions_left(state, setup)
        for card in range(MAX_MISSIONS):
            view.could_be[card] = left >> card & 1
        return
    mission = setup.missions[state.mission]
    view.revealed = view.could_be[state.mission] = 1
    view.distance = setup.distances[state.nexus, state.cell]
    view.opfor = combat.opfor_called(state, setup, state.nexus, state.net + mission.opfor)
    for symbol in range(_SYMBOL_COUNT):
        view.symbols[symbol] = mission.symbols >> symbol & 1
    view.positives = mission.positives
    view.chance = odds.percent(odds.objective_dice(state, setup, values), mission.positives)


@rule
def _observe_map(state: State, setup: Setup, out: Observation) -> None:
    centre = state.cell if state.nexus == NONE else state.nexus
    for cell in range(bits.count(setup.cells)):
        out.cell_nearness[cell] = _FAR - wide(setup.distances[centre, cell])
    for site in range(MAX_SITES):
        cell = wide(state.sites[site])
        if cell != NONE:
            sign = 2 * (state.friendly >> site & 1) - 1
            out.cell_site[cell] = sign * (1 + site)
            out.site_distance[site] = sign * (1 + wide(setup.distances[state.cell, cell]))


@rule
def _observe_cards(state: State, out: Observation) -> None:
    decks = state.decks
    out.ops = decks.left
    out.reserve = bits.count(decks.reserve)
    suspects = wide(decks.suspects[0])
    for card in range(MAX_OPS):
        out.card_next[card] = suspects >> card & 1
    if decks.card != NONE:
        out.card_next[decks.card] = -1
    for place in range(decks.left):
        card = memory.known_card(decks, place)
        if card != NONE:
            out.card_place[card] = place + 1


@rule
def _observe_battle(state: State, setup: Setup, view: BattleView) -> None:
    battle = state.battle
    for target in range(2 * MAX_OPFOR):
        counters = wide(battle.opfor[target])
        view.opfor[target] = counters
        view.relief[target] = min(counters, 1) * odds.strength_removed(setup, target)
    view.strength = combat.opfor_strength(battle, setup)
    view.hits_to_win = battle.hits_to_win
    view.hits = battle.hits
    view.edge = battle.edge
    view.opfor_to_fire = battle.volleys < (2 if battle.edge else 1)
