"""Operators: whether the colours are even, and which boards, abilities and cards tip a game."""

from collections.abc import Iterator
from typing import cast, get_args

import numpy as np

from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Records
from ot_envs.games.operators.data.options import MAX_TEAM, OperatorsOptions, Variant
from ot_envs.games.operators.data.pack import ABILITIES, OperatorsPack
from ot_envs.games.operators.data.setup import MISSIONS
from ot_envs.games.operators.rules import actions, agenda

from ...reporting.balance_plan import (
    Breakdown,
    Comparison,
    Label,
    Lottery,
    Plan,
    card_set,
    heading,
    settings,
    union,
)


def plan(config: Config) -> Plan:
    options, pack = cast(OperatorsOptions, config.options), cast(OperatorsPack, config.pack)
    variants = [(Label(heading(name)), {"variants": (name,)}) for name in get_args(Variant)]
    even = "With the same player on both sides and drawn teams, a fair game is near 50%."
    point_cards = Breakdown(
        "Capture the Point cards",
        "Red's wins in games in which this card was turned. A card applies to both teams, so it "
        "tips a game only if their characters or players differ. Decks D and E are turned only in "
        "close games.",
        "dealt",
        [Label(card.name, card.token, card.stand_in) for card in pack.point_cards],
        lambda states: card_set(states["card"]),
        {"mission": "capture_the_point"},
    )
    tables: list[Comparison | Breakdown] = [
        *_characters(config, pack, options),
        Comparison("Missions", even, settings("mission", MISSIONS)),
        Comparison("Team size", even, settings("team_size", range(1, MAX_TEAM + 1))),
        Comparison("Special Operations", even, [(Label("None"), {"variants": ()}), *variants]),
        point_cards,
    ]
    return Plan("red", 20_000, tables)


def _characters(
    config: Config, pack: OperatorsPack, options: OperatorsOptions
) -> Iterator[Breakdown]:
    def teams(states: Records) -> Ints:
        joined = np.arange(MAX_TEAM) < states["teams"]["joined"][..., None]
        characters = union(card_set(states["teams"]["members"]["character"], joined))
        return characters & int(config.setups[0].unlisted)  # a listed one was not dealt

    note = "How often the team with this character wins, whichever its colour."
    labels = [Label(character.name, "", character.stand_in) for character in pack.characters]
    if "renegades" not in options.variants:
        for mode in ("casual", "elite"):
            yield Breakdown(f"{heading(mode)} boards", note, "dealt", labels, teams, {"mode": mode})
    draft = {} if "renegades" in options.variants else {"variants": ("renegades",)}
    yield Breakdown("Characters drafted in Renegades", note, "chosen", labels, teams, draft)
    yield Breakdown(
        "Abilities",
        "How often the team with this ability wins, when abilities are banned and drafted at "
        "random.",
        "dealt",
        [Label(name) for name in ABILITIES],
        lambda states: union(states["teams"]["members"]["abilities"]),
        draft,
        lottery=Lottery(
            range(actions.ABILITY, actions.ABILITY + len(ABILITIES)),
            lambda states: np.isin(states["stage"], (agenda.BAN, agenda.PICK_ABILITY)),
        ),
    )
