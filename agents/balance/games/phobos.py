"""Phobos Rising!: missions, the two dials of difficulty, variants, units and Ops cards."""

from typing import cast

import numpy as np

from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Flags, Ints, Records
from ot_envs.games.phobos.data.options import PhobosOptions
from ot_envs.games.phobos.data.pack import MAX_UNITS, PhobosPack
from ot_envs.games.phobos.rules import actions
from ot_envs.games.phobos.rules.state import DEPLOYMENT, MOVE_PART

from ...reporting.balance_plan import (
    Breakdown,
    Changes,
    Comparison,
    Label,
    Lottery,
    Plan,
    card_set,
    settings,
)

_RULINGS: list[tuple[str, str, Changes]] = [
    (
        "Every positive counts",
        "In force, a NET Run gives one outcome. Here it gives one for each positive.",
        {"every_positive_counts": True},
    ),
    (
        "Positives must cancel Burnouts",
        "In force, nothing cancels a Burnout. Here a positive must be spent on it.",
        {"burnout_cancelling": "required"},
    ),
    (
        "Positives may cancel Burnouts",
        "In force, nothing cancels a Burnout. Here the player may spend a positive on it.",
        {"burnout_cancelling": "optional"},
    ),
]


def plan(config: Config) -> Plan:
    options, pack = cast(PhobosOptions, config.options), cast(PhobosPack, config.pack)
    missions = [
        (Label(card.name, "final" * card.final, card.stand_in), {"mission": card.name})
        for card in pack.missions
    ]
    modes = [(Label("One mission"), {"campaign": False}), (Label("Campaign"), {"campaign": True})]
    usual = options.team_points or pack.scenario.team_points
    points = [
        (Label(str(usual + more)), {"team_points": usual + more} if more else {})
        for more in (-6, -3, 0, 3, 6)
    ]
    deck_sizes = settings("ops_cards", sorted({2, 4, 6, 8, 10, options.ops_cards}))
    tables: list[Comparison | Breakdown] = [
        Comparison("Mission or campaign", "", modes),
        Comparison(
            "Missions",
            "The mission is known from the start, so the player can recruit for it. "
            "In a normal game it is revealed during play.",
            missions,
        ),
        Comparison("Starting Team Points", "", points),
        Comparison("Cards in the Ops deck", "", deck_sizes),
        *(Comparison(title, note, modes, ruling) for title, note, ruling in _RULINGS),
        Breakdown(
            "Ops cards",
            "Games that were dealt with this card on top of the Ops deck.",
            "dealt",
            [Label(card.name, "", card.stand_in) for card in pack.ops],
            _top_card,
        ),
    ]
    units = [Label(troop.name, troop.kind, troop.stand_in) for troop in pack.troops]
    units += [Label(f"{g.front.name} / {g.back.name}", "gear", g.stand_in) for g in pack.gear]
    recruiting = Lottery(
        range(actions.RECRUIT, actions.RECRUIT_BACK + MAX_UNITS),
        lambda states: _first_mission(states) & (states["phase"] == DEPLOYMENT),
    )
    note = "Games in which the Team set out with this unit"
    tables += [
        Breakdown(
            "Units",
            f"{note}, when the starting Team Points are spent at random.",
            "dealt",
            units,
            _first_team,
            lottery=recruiting,
        ),
        Breakdown("Units recruited", f"{note}.", "chosen", units, _first_team),
    ]
    return Plan("the Team", 10_000, tables)


def _top_card(states: Records) -> Ints:
    decks = states["decks"]
    untouched = (states["operation"] <= 1) & (states["part"] <= MOVE_PART)
    return card_set(decks["ops"][:, 0], _first_mission(states) & untouched & (decks["left"] > 0))


def _first_team(states: Records) -> Ints:
    setting_out = (states["operation"] == 1) & (states["part"] == MOVE_PART)
    return np.asarray(states["team"] * (_first_mission(states) & setting_out))


def _first_mission(states: Records) -> Flags:
    return np.asarray((states["accomplished"] == 0) & (states["failures"] == 0))
