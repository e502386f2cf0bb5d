"""What the player sees, as numbers. Whatever is unknown, hidden or absent is 0."""

from typing import Annotated

import numpy as np

from ot_envs.core import bits
from ot_envs.core.branchless import multiply, to_flags
from ot_envs.core.features import EntityKind, Means
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int16, Record, assign, wide
from ot_envs.core.spec import NONE, OVER

from ..data.face_values import FAR, HALF_OF_OPS, OPS_VALUES, Counters, FaceValues, Outlook
from ..data.pack import (
    MAX_CELLS,
    MAX_MISSIONS,
    MAX_NET,
    MAX_OPS,
    MAX_SITES,
    MAX_STACKS,
    MAX_TEAM_POINTS,
    MAX_UNITS,
    SPECIAL_ACTIONS,
)
from ..data.setup import END, NET_RUN, TAZ, Setup
from ..data.values import total, value_of
from ..data.vocabulary import CRASH, HARMING, SELECTING, STRENGTH, SYMBOLS
from ..rules import actions, cards, combat, memory, movement, operation, rolls, team
from ..rules.mission import captures_left, missions_left, possible_missions
from ..rules.state import (
    CHOICE,
    FOR_CHALLENGE,
    MISSION_PART,
    MOVE_PART,
    MOVEMENT,
    ONE_SHOT,
    PHASES,
    State,
)
from . import odds

_SYMBOL_COUNT = len(SYMBOLS)
_ANY_SYMBOL = bits.first(_SYMBOL_COUNT)
_PILES = ("in_play", "next", "later", "to_gain")
_LOSSES = ("crash", "eliminate", "give_up")
_PURPOSES = ("weapons", "action", "challenge")
WHOLE_PILE = 2520  # most sizes divide it
_SHARE = WHOLE_PILE // np.arange(MAX_OPS + 1).clip(1)  # of one card, by the pile's size


class UnitView(Record):
    side: Annotated[Int16, Means("in the Team: 1 on its front, -1 on its back", signed=True)]
    combat: Annotated[Int16, Means("in the Team: the combat strength that it shows", 4)]
    symbols: Annotated[Int16, Means("in the Team: the number of symbols that it shows", 3)]
    move: Annotated[Int16, Means("in the Team: the movement value that it shows; 0 for gear", 5)]


class MissionView(Record):
    revealed: Annotated[Int16, Means("the mission card is face up")]
    could_be: Annotated[Array[Int16], MAX_MISSIONS, Means("it is, or could be, that card")]
    distance: Annotated[
        Int16, Means("cells from the Team to the Nexus; 0 while the mission is face down", FAR)
    ]
    opfor: Annotated[
        Int16,
        Means(
            "OPFOR units that Mission Resolution would meet now, even if none is needed; 0 while "
            "the mission is face down",
            12,
        ),
    ]
    symbols: Annotated[
        Array[Int16],
        len(SYMBOLS),
        Means("the objective counts it; 0 while the mission is face down", labels=SYMBOLS),
    ]
    positives: Annotated[
        Int16,
        Means(
            "positives that the objective needs, even once met; 0 while the mission is face down", 6
        ),
    ]
    chance: Annotated[
        Int16,
        Means(
            "percent chance of them, rounded down, with the dice in `symbols` and one for each "
            "NET level; 100 if it needs none; 0 while the mission is face down",
            100,
        ),
    ]


class BattleView(Record):
    opfor: Annotated[
        Array[Int16], MAX_STACKS, Means("in combat: counters that each hit action names", 4)
    ]
    relief: Annotated[
        Array[Int16],
        MAX_STACKS,
        Means("in combat: OPFOR dice that this hit removes; 0 if it names no counter", 4),
    ]
    strength: Annotated[Int16, Means("in combat: the OPFOR's dice", 24)]
    hits_to_win: Annotated[Int16, Means("in combat: hits that would eliminate the OPFOR", 24)]
    hits: Annotated[Int16, Means("in combat: hits still to assign, on either side", 8)]
    edge: Annotated[Int16, Means("in combat: the Team has the Tactical Edge")]
    opfor_to_fire: Annotated[
        Int16, Means("in combat: the OPFOR has yet to fire in this round; 1 at `breakoff`")
    ]


class PileView(Record):
    value: Annotated[
        Array[Int16],
        len(OPS_VALUES),
        Means(
            f"the sum over its possible cards, times {WHOLE_PILE} // their number; 0 if there are "
            "none. Over all of a card's branches, `combat` is the most of 1 + extra units (1 to "
            "9), `stakes` and `challenge` the highest number, `net_check` 1 if it has one, and "
            "the rest gains less losses (-9 to 9)",
            3 * WHOLE_PILE,
            True,
            OPS_VALUES,
        ),
    ]


class Observation(Record):
    phase: Annotated[
        Array[Int16],
        len(PHASES),
        Means("the decision at hand; all 0 once the game is over", labels=PHASES),
    ]
    campaign: Annotated[Int16, Means("campaign=true")]
    every_positive_counts: Annotated[
        Int16, Means("every_positive_counts=true, or the pack's NET Run counts each positive")
    ]
    cancelling: Annotated[Int16, Means("burnout_cancelling: 1 optional, -1 required", signed=True)]
    accomplished: Annotated[Int16, Means("missions won", MAX_MISSIONS)]
    failures_left: Annotated[Int16, Means("failed missions that would lose the game", 5)]
    operations_left: Annotated[
        Int16, Means("max_operations, less the Operations begun in this mission", 100)
    ]

    net: Annotated[Int16, Means("the NET level", 8)]
    team_points: Annotated[Int16, Means("Team Points", 20)]
    ops: Annotated[Int16, Means("cards in the Ops deck", MAX_OPS)]
    reserve: Annotated[Int16, Means("cards in the Reserve deck", MAX_OPS)]
    symbols: Annotated[
        Array[Int16],
        len(SYMBOLS),
        Means(
            "dice for that symbol from units, skills, won missions and friendly sites, without "
            "one-shot gear",
            8,
            labels=SYMBOLS,
        ),
    ]
    strength: Annotated[Int16, Means("the Team's dice in combat, without one-shot gear", 24)]
    hits_to_lose: Annotated[Int16, Means("hits that would eliminate every troop", 24)]
    crashed: Annotated[Int16, Means("crashed troops", 6)]
    speed: Annotated[Int16, Means("the Team's movement value", 5)]
    opfor_here: Annotated[Int16, Means("OPFOR units that a plain combat here would meet", 12)]

    acted: Annotated[Int16, Means("this Operation's special action has been declared")]
    may_skip: Annotated[
        Int16,
        Means(
            "the Operation before this one did not skip its card; 1 in a mission's first, 0 "
            "before it"
        ),
    ]
    resolving: Annotated[Int16, Means("this is the Mission Resolution Phase")]
    run_dice: Annotated[Int16, Means("dice that a card adds to this Operation's NET Run", 4)]
    positives: Annotated[
        Int16,
        Means(
            "the special action's positives still to use after the one at hand; if only one "
            "counts, 0 once that is at hand",
            4,
        ),
    ]
    burnouts: Annotated[
        Int16, Means("the special action's Burnouts still to suffer after the one at hand", 4)
    ]
    stakes: Annotated[
        Int16,
        Means(
            "at `choice`: the amount of the first option's first effect, open or not, and 1 if "
            "it has none; in combat: the Win/Lose number; else 0",
            4,
        ),
    ]
    dice: Annotated[
        Int16, Means("at `one_shot`: dice in hand, with those of the gear spent so far", 24)
    ]
    chance: Annotated[
        Int16,
        Means(
            "at `one_shot`, for a challenge or objective: those dice's percent chance, rounded "
            "down",
            100,
        ),
    ]

    mission: MissionView
    battle: BattleView
    units: Annotated[Array[UnitView], MAX_UNITS]
    site_distance: Annotated[
        Array[Int16],
        MAX_SITES,
        Means(
            "1 + cells from the Team to the TAZ, then to each installation; negative if OPFOR; 0 "
            "if it is not on the map",
            FAR,
            signed=True,
        ),
    ]
    cell_site: Annotated[
        Array[Int16],
        MAX_CELLS,
        Means(
            "1 + the number of the site in it, the TAZ's being 0; negative if OPFOR; 0 with no "
            "site",
            MAX_SITES,
            signed=True,
        ),
    ]
    cell_nearness: Annotated[
        Array[Int16],
        MAX_CELLS,
        Means(
            "10 less the cells to the Nexus or, until that is placed, to the Team; at least 0", FAR
        ),
    ]
    card_next: Annotated[
        Array[Int16], MAX_OPS, Means("could be the next card; -1: in play", signed=True)
    ]
    card_place: Annotated[
        Array[Int16],
        MAX_OPS,
        Means(
            "its place in the Ops deck, from 1 at the top; 0 unless the player knows it", MAX_OPS
        ),
    ]

    action: Annotated[
        Array[Int16],
        len(SPECIAL_ACTIONS),
        Means("this Operation's special action", labels=SPECIAL_ACTIONS),
    ]
    rolling: Annotated[
        Array[Int16],
        len(_PURPOSES),
        Means(
            "at `one_shot`: what the dice in hand are for; an objective counts as a challenge",
            labels=_PURPOSES,
        ),
    ]
    loss: Annotated[
        Array[Int16],
        len(_LOSSES),
        Means("at `losing`: what happens to the unit chosen", labels=_LOSSES),
    ]
    to_choose: Annotated[
        Int16,
        Means(
            "while an effect picks units or installations: how many it still takes, this one "
            "included",
            4,
        ),
    ]
    extra_move: Annotated[
        Int16, Means("at `movement`: an effect gave this move, so no Ops card follows it")
    ]
    hopped: Annotated[Int16, Means("the Team has hopped in this Operation")]
    skipped: Annotated[Int16, Means("this Operation's card was skipped")]
    skills: Annotated[Int16, Means("symbols that lapse with the mission", 4)]
    net_top: Annotated[Int16, Means("the NET level of Full System Awareness", MAX_NET)]
    ops_cards: Annotated[Int16, Means("cards that each mission deals", MAX_OPS)]
    discards: Annotated[Int16, Means("cards in the Discard pile", MAX_OPS)]
    removed: Annotated[Int16, Means("Ops cards that have left the game", 4)]
    objective_met: Annotated[
        Int16, Means("the mission is face up, and needs no more Mission Resolution")
    ]
    captures_left: Annotated[
        Int16, Means("installations that the mission still asks for; 0 while it is face down", 4)
    ]
    piles: Annotated[Array[PileView], len(_PILES), Means("", labels=_PILES)]
    challenges: Annotated[
        Array[Int16],
        len(SYMBOLS),
        Means(
            "cards that could be in the Ops deck and have a challenge that tests it",
            3,
            labels=SYMBOLS,
        ),
    ]
    outlook: Outlook
    cell_barrier: Annotated[
        Array[Int16],
        MAX_CELLS,
        Means(
            "1: STOP terrain; 2 + its garrison: OPFOR installation; "
            "-1: friendly installation, -3: the TAZ, and 1 less on STOP terrain",
            5,
            signed=True,
        ),
    ]
    counters: Counters


ENTITIES = {
    "units": EntityKind(
        ["units", "counters.units"],
        {"recruit": actions.RECRUIT, "recruit_back": actions.RECRUIT_BACK, "unit": actions.UNIT},
    ),
    "cells": EntityKind(
        ["cell_site", "cell_nearness", "cell_barrier"], {"cell": actions.CELL}, fixed_rows=True
    ),
    "sites": EntityKind(["site_distance", "outlook.sites"]),
    "targets": EntityKind(
        ["battle.opfor", "battle.relief", "counters.opfor_combat"], {"hit": actions.HIT}
    ),
    "cards": EntityKind(["card_next", "card_place"]),
    "piles": EntityKind(["piles"], fixed_rows=True),
}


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
    out.net, out.net_top, out.ops_cards = state.net, setup.net_top, setup.ops_cards
    out.team_points = min(state.team_points, MAX_TEAM_POINTS)  # a pack can pay out without limit
    out.opfor_here = combat.opfor_called(state, setup, state.cell, state.net)
    values = team.full_values(state, setup)
    _observe_team(state, setup, values, out)
    _observe_operation(state, setup, out)
    _observe_mission(state, setup, values, out.mission)
    _observe_face_values(state, setup, out)
    _observe_map(state, setup, out)
    _observe_cards(state, out)
    out.objective_met, out.captures_left = state.objective_met, captures_left(state, setup)
    if state.battle.hits_to_win:
        _observe_battle(state, setup, out.battle)


@rule
def _observe_team(state: State, setup: Setup, values: int, out: Observation) -> None:
    for symbol in range(_SYMBOL_COUNT):
        out.symbols[symbol] = value_of(values, symbol)
    out.skills = total(state.skills, _ANY_SYMBOL)
    out.strength = value_of(values, STRENGTH)
    out.hits_to_lose = odds.hits_to_lose(state, setup)
    out.crashed = bits.count(team.crashed(state, setup))
    out.speed = movement.speed(setup, state.team, state.flipped)
    for unit in bits.members(state.team):
        view, side = out.units[unit], team.side_up(setup, unit, state.flipped)
        view.side = -1 if bits.has(state.flipped, unit) else 1
        view.combat = value_of(side.values, STRENGTH)
        view.symbols = side.symbols
        view.move = side.move


@rule
def _observe_operation(state: State, setup: Setup, out: Observation) -> None:
    if state.action != NONE:
        out.acted = out.action[state.action] = 1
    out.extra_move = state.phase == MOVEMENT and state.part != MOVE_PART
    out.hopped = state.hopped
    out.skipped = state.skipped_in == state.operation
    out.may_skip = operation.may_skip(state)
    out.resolving = state.part == MISSION_PART
    out.run_dice = state.run_dice
    out.positives = state.positives
    out.burnouts = state.burnouts
    if state.step != END:
        step = setup.steps[state.step]
        out.stakes = setup.steps[step.then].amount if state.phase == CHOICE else step.stakes
        if bits.has(SELECTING, step.verb):
            out.to_choose = state.repeats
        if bits.has(HARMING, step.verb):
            out.loss[step.verb - CRASH] = 1
    if state.phase == ONE_SHOT:
        dice = rolls.dice_in_hand(state)
        out.dice = dice
        out.rolling[state.rolling] = 1
        if state.rolling == FOR_CHALLENGE:
            out.chance = odds.percent(dice, setup.steps[state.step].amount)


@rule
def _observe_mission(state: State, setup: Setup, values: int, view: MissionView) -> None:
    if state.mission == NONE:
        to_flags(missions_left(state, setup), view.could_be)
        return
    mission = setup.missions[state.mission]
    view.revealed = view.could_be[state.mission] = 1
    view.distance = setup.distances[state.nexus, state.cell]
    view.opfor = combat.opfor_called(state, setup, state.nexus, state.net + mission.opfor)
    to_flags(mission.symbols, view.symbols)
    view.positives = mission.positives
    view.chance = odds.percent(odds.objective_dice(state, setup, values), mission.positives)


@rule
def _observe_map(state: State, setup: Setup, out: Observation) -> None:
    centre = state.cell if state.nexus == NONE else state.nexus
    multiply(setup.nearness[centre].cells, 1, out.cell_nearness)
    to_flags(setup.stops, out.cell_barrier)
    for site in range(MAX_SITES):
        cell = wide(state.sites[site])
        if cell != NONE:
            sign = 1 if bits.has(state.friendly, site) else -1
            if sign < 0:
                out.cell_barrier[cell] = 2 + setup.sites[site].garrison
            else:
                out.cell_barrier[cell] = (-3 if site == TAZ else -1) - out.cell_barrier[cell]
            out.outlook.sites[site].nearness = out.cell_nearness[cell]
            out.cell_site[cell] = sign * (1 + site)
            out.site_distance[site] = sign * (1 + wide(setup.distances[state.cell, cell]))


@rule
def _observe_cards(state: State, out: Observation) -> None:
    decks = state.decks
    out.ops = decks.left
    out.reserve = bits.count(decks.reserve)
    out.discards, out.removed = bits.count(cards.discards(decks)), bits.count(decks.removed)
    to_flags(wide(decks.suspects[0]), out.card_next)
    if decks.card != NONE:
        out.card_next[decks.card] = -1
    for place in range(MAX_OPS):  # the places below the deck have no suspects
        card = memory.known_card(decks, place)
        if card != NONE:
            out.card_place[card] = place + 1


@rule
def _observe_face_values(state: State, setup: Setup, out: Observation) -> None:
    values = setup.face_values
    assign(out.outlook, values.outlooks[possible_missions(state, setup)])
    assign(out.counters, values.counters)
    for unit in bits.members(state.eliminated):
        out.counters.units[unit].cost = 0

    decks, later = state.decks, 0
    for place in range(1, MAX_OPS):
        later |= wide(decks.suspects[place])
    top = wide(decks.suspects[0])
    to_gain = decks.reserve_suspects if decks.reserve else decks.seen | decks.lost_suspects
    in_play = 0 if decks.card == NONE else bits.only(decks.card)
    for pile, suspects in enumerate((in_play, top, later, to_gain)):
        _observe_pile(values, suspects, out.piles[pile])
    for symbol in range(_SYMBOL_COUNT):
        out.challenges[symbol] = bits.count(values.challenges[symbol] & (top | later))


@inlined
def _observe_pile(values: FaceValues, cards: int, view: PileView) -> None:
    first = values.card_sums[0, cards & bits.first(HALF_OF_OPS)].sums
    second = values.card_sums[1, cards >> HALF_OF_OPS].sums
    share = _SHARE[bits.count(cards)]
    for i in range(len(view.value)):
        view.value[i] = (wide(first[i]) + wide(second[i])) * share


@rule
def _observe_battle(state: State, setup: Setup, view: BattleView) -> None:
    battle = state.battle
    for target in range(MAX_STACKS):
        counters = wide(battle.opfor[target])
        view.opfor[target] = counters
        view.relief[target] = min(counters, 1) * odds.strength_removed(setup, target)
    view.strength = combat.opfor_strength(battle, setup)
    view.hits_to_win = battle.hits_to_win
    view.hits = battle.hits
    view.edge = battle.edge
    view.opfor_to_fire = battle.volleys < (2 if battle.edge else 1)
