"""The values on the counters and cards, in the form that the observation gives them.

With them a network needs no knowledge of the pack or of its order. They are compact, because a
batch's speed falls with the width of its observations, and the set-up holds them ready to copy.
"""

from collections.abc import Sequence
from statistics import fmean
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ot_envs.core import bits
from ot_envs.core.features import Means
from ot_envs.core.records import Array, Grid, Int8, Int16, Record

from .pack import (
    COSTS,
    MAX_MISSIONS,
    MAX_OPS,
    MAX_SITES,
    MAX_STACKS,
    MAX_UNITS,
    GearSide,
    MissionCard,
    OpsCard,
    PhobosPack,
    TroopSide,
)
from .sides import back_of, front_of
from .vocabulary import MAX_AMOUNT, SYMBOLS, Effect, flattened

FAR = 10  # cells
HALF_OF_OPS = MAX_OPS // 2
OPS_VALUES = ("combat", "stakes", "net_check", "challenge", "ops", "net", "points", "units")


class UnitValues(Record):
    cost: Annotated[
        Int16, Means("1 gear, 2 cadre, 3 vehicle; negative if special; 0 if eliminated", 3, True)
    ]
    front_combat: Annotated[Int16, Means("its front's strength; negative if one shot", 6, True)]
    back_combat: Annotated[Int16, Means("its back's strength; negative if one shot", 6, True)]
    front_move: Annotated[Int16, Means("its front's movement; negative if by air", 5, True)]
    back_symbols: Annotated[Int16, Means("symbols on its back; negative if one shot", 4, True)]
    symbol: Annotated[
        Array[Int16],
        len(SYMBOLS),
        Means("how many its front has; with none, minus how many its back has", 4, True, SYMBOLS),
    ]


class Counters(Record):
    units: Annotated[Array[UnitValues], MAX_UNITS]
    opfor_combat: Annotated[Array[Int16], MAX_STACKS, Means("of the counter that a hit names", 6)]
    opfor_mean: Annotated[Int16, Means("hundredths: the mean strength in the OPFOR's bin", 400)]
    opfor_edge: Annotated[Int16, Means("hundredths: the mean bonus there for Tactical Edge", 400)]


class SiteValues(Record):
    objective: Annotated[Int16, Means("its symbols that the objective counts, or could", 4)]
    recruits: Annotated[Int16, Means("units that it offers", MAX_UNITS)]
    hop: Annotated[Int16, Means("it is a spaceport")]
    garrison: Annotated[Int16, Means("its garrison; -1 for the TAZ, which has none", 5, True)]
    nearness: Annotated[Int16, Means("`cell_nearness` of the cell that it is in", FAR)]


class Outlook(Record):
    """What the mission asks for. While it is face down, the mean over the cards it could be."""

    opfor: Annotated[Int16, Means("hundredths, expected: units that it adds to the NET's", 600)]
    positives: Annotated[Int16, Means("hundredths, expected: positives that it needs", 800)]
    captures: Annotated[Int16, Means("hundredths, expected: installations to take", 400)]
    enhancer: Annotated[
        Array[Int16],
        len(SYMBOLS),
        Means("hundredths, expected: symbols that it awards", 200, labels=SYMBOLS),
    ]
    symbols: Annotated[
        Array[Int16], len(SYMBOLS), Means("percent chance that it counts", 100, labels=SYMBOLS)
    ]
    sites: Annotated[Array[SiteValues], MAX_SITES]


class CardSums(Record):
    sums: Annotated[Array[Int8], len(OPS_VALUES)]


class FaceValues(Record):
    counters: Counters
    outlooks: Annotated[Array[Outlook], 2**MAX_MISSIONS]  # for each set of mission cards
    # For each set of cards in either half of the pack's Ops. One table would not stay in cache.
    card_sums: Annotated[Grid[CardSums], 2, 2**HALF_OF_OPS]
    challenges: Annotated[Array[int], len(SYMBOLS)]  # the Ops cards that test each symbol


def copy_face_values(values: FaceValues, pack: PhobosPack) -> None:
    _copy_units(values.counters, pack)
    _copy_opfor(values.counters, pack)
    recruits = [len(pack.units_named(site.recruits, joining=True)) for site in pack.sites()]
    for cards in range(1, 2 ** len(pack.missions)):
        for site, count in zip(values.outlooks[cards].sites, recruits, strict=False):
            site.recruits = count
        _copy_outlook(values.outlooks[cards], pack, [pack.missions[i] for i in bits.members(cards)])
    for half, table in enumerate(np.asarray(values.card_sums)["sums"]):
        sums = _sum_of_each_set(pack.ops[half * HALF_OF_OPS :][:HALF_OF_OPS])
        table[: len(sums)] = sums
    for number, card in enumerate(pack.ops):
        for challenge in _doing(flattened(card.effects), "challenge"):
            for symbol in challenge.symbols:
                values.challenges[SYMBOLS.index(symbol)] |= bits.only(number)


def _copy_units(counters: Counters, pack: PhobosPack) -> None:
    for unit, troop in enumerate(pack.troops):
        values, front = counters.units[unit], troop.effective
        values.cost = -COSTS[troop.kind] if troop.special else COSTS[troop.kind]
        values.front_move = -front.move if front.air else front.move
        _copy_sides(values, front, troop.crashed)
    for unit, gear in enumerate(pack.gear, len(pack.troops)):
        values = counters.units[unit]
        values.cost = COSTS["gear"]
        _copy_sides(values, gear.front, gear.back)
        if gear.front.one_shot:
            values.front_combat *= -1
        if gear.back.one_shot:
            values.back_combat *= -1
            values.back_symbols *= -1


def _copy_sides(
    values: UnitValues, front: TroopSide | GearSide, back: TroopSide | GearSide
) -> None:
    values.front_combat, values.back_combat = front.combat, back.combat
    values.back_symbols = len(back.symbols)
    for i, symbol in enumerate(SYMBOLS):
        values.symbol[i] = front.symbols.count(symbol) or -back.symbols.count(symbol)


def _copy_opfor(counters: Counters, pack: PhobosPack) -> None:
    for kind, counter in enumerate(pack.opfor):
        counters.opfor_combat[front_of(kind)] = counter.combat
        counters.opfor_combat[back_of(kind)] = counter.crashed_combat
    in_bin = [counter for counter in pack.opfor for _ in range(counter.count)]
    counters.opfor_mean = _hundredths([counter.combat for counter in in_bin])
    counters.opfor_edge = _hundredths([counter.edge for counter in in_bin])


def _copy_outlook(outlook: Outlook, pack: PhobosPack, cards: Sequence[MissionCard]) -> None:
    outlook.opfor = _hundredths([card.opfor or 0 for card in cards])
    outlook.positives = _hundredths([card.positives or 0 for card in cards])
    outlook.captures = _hundredths([card.captures for card in cards])
    for i, symbol in enumerate(SYMBOLS):
        outlook.symbols[i] = _hundredths([symbol in card.symbols for card in cards])
        outlook.enhancer[i] = _hundredths([card.enhancer.count(symbol) for card in cards])
    counted = {symbol for card in cards for symbol in card.symbols}
    for values, site in zip(outlook.sites, pack.sites(), strict=False):
        values.objective = sum(symbol in counted for symbol in site.symbols)
        values.hop, values.garrison = site.hop, -1 if site is pack.taz else site.garrison


def _hundredths(numbers: Sequence[int]) -> int:
    return round(100 * fmean(numbers))


def _sum_of_each_set(cards: Sequence[OpsCard]) -> NDArray[np.int64]:
    """Each card doubles the lookup: the sets without it, then the sets with it."""
    sums = np.zeros((1, len(OPS_VALUES)), np.int64)
    for card in cards:
        sums = np.vstack([sums, sums + np.array(_ops_values(card))])
    return sums


def _ops_values(card: OpsCard) -> list[int]:
    """A number for each of `OPS_VALUES`. A card is a tree of effects: this sums its outcomes."""
    effects = flattened(card.effects)

    def balance(gains: tuple[str, ...], losses: tuple[str, ...]) -> int:
        gained, lost = (sum(e.amount for e in _doing(effects, *verbs)) for verbs in (gains, losses))
        return min(max(gained - lost, -MAX_AMOUNT), MAX_AMOUNT)

    combats = _doing(effects, "combat", "swarm")
    return [
        max((min(max(1 + combat.extra, 1), MAX_AMOUNT) for combat in combats), default=0),
        max((combat.stakes for combat in combats), default=0),
        bool(_doing(effects, "net_check")),
        max((challenge.amount for challenge in _doing(effects, "challenge")), default=0),
        balance(("gain_ops",), ("lose_ops",)),
        balance(("raise_net",), ("lower_net",)),
        balance(("gain_tp",), ("lose_tp",)),
        balance(
            ("reinforce", "recruit", "repair", "capture", "build"),
            ("crash", "eliminate", "give_up", "revert"),
        ),
    ]


def _doing(effects: Sequence[Effect], *verbs: str) -> list[Effect]:
    return [effect for effect in effects if effect.do in verbs]
