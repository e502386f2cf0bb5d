"""Operator Tactics: scenarios, conditions, classes and squads."""

from typing import cast

import numpy as np

from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Records
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.data.options import CAMPAIGN, FORMATS, GM, SKIRMISH, SoloOptions
from ot_envs.games.tactics.data.pack import TacticsPack
from ot_envs.games.tactics.rules.state import MAX_UNITS, SIDE_SLOTS

from ...reporting.balance_plan import (
    Breakdown,
    Comparison,
    Label,
    Plan,
    card_set,
    heading,
    settings,
    union,
)


def plan(config: Config) -> Plan:
    options, pack = cast(SoloOptions, config.options), cast(TacticsPack, config.pack)
    scenarios = [
        (Label(heading(card.name), "", card.stand_in), {"scenario": card.name})
        for card in pack.scenarios
    ]
    budgets = [
        (Label(heading(name), f"{FORMATS[name].points:,} points"), {"budget": name})
        for name in ("skirmish" if options.mode == SKIRMISH else "solo", "standard", "advanced")
    ]
    # Left alone, blue would copy red's list.
    rival = {"blue_squad": ("build",)} if getattr(options, "blue_squad", ()) is None else {}
    against = " Blue builds its own squad." if rival else ""
    # A campaign needs three operators, and three of the dearer classes need the larger budget.
    size, budget = (3, "advanced") if options.mode == CAMPAIGN else (2, "skirmish")
    uniform = [
        (
            Label(card.name, "", card.stand_in),
            {"squad": (card.name,) * size, "budget": budget} | rival,
        )
        for card in pack.classes
    ]
    presets = [
        (
            Label(card.name, f"{len(card.operators)} operators", card.stand_in),
            {"squad": (card.name,)} | rival,
        )
        for card in pack.presets
    ]
    tables: list[Comparison | Breakdown] = [
        Comparison(
            "Scenarios", "All three jobs are of this kind." * (options.mode == CAMPAIGN), scenarios
        ),
        Comparison("Budget", "", budgets),
        Comparison("Supply", "", settings("supply", catalog.SUPPLY_STATES)),
        Comparison("Light", "", settings("visibility", catalog.VISIBILITIES)),
        Comparison(
            "Fixed checks use the operator's rating",
            "In force, a check such as TACT 4+ needs the stated number. "
            "Here it needs the operator's own rating.",
            [(Label("All games"), {})],
            {"fixed_checks": "attribute"},
        ),
        Comparison(
            "Classes",
            f"A squad of {size} of one class, with their usual weapons and no other gear, on the "
            f"{FORMATS[budget].points:,}-point budget.{against}",
            uniform,
        ),
        Comparison(
            "Squads",
            f"The pack's ready-made squads that fit the budget.{against}",
            [(Label("Built by the player"), {"squad": ("build",)}), *presets],
        ),
    ]
    if options.mode == SKIRMISH:
        note = "How often the side with the objective wins, whichever its colour."
        labels = [Label(heading(name)) for name in catalog.SCENARIOS]
        tables.insert(1, Breakdown("The attacker, by scenario", note, "dealt", labels, _attacks))
    if options.squad == ("build",):
        note = "Games in which the squad recruited this class."
        if options.mode == SKIRMISH:
            note = "How often a squad with this class beats one without it, whichever its colour."
        labels = [Label(name) for name in catalog.CLASSES]
        tables.append(Breakdown("Classes recruited", note, "chosen", labels, _classes))
    subject = "red" if options.mode == SKIRMISH else "the squad"
    return Plan(subject, 300 if options.mode in (CAMPAIGN, GM) else 1000, tables)


def _attacks(states: Records) -> Ints:
    mission = states["mission"][:, None]
    attacking = (mission["attacker"] == np.arange(2)) & (mission["turn"] == 1)
    return card_set(mission["scenario"], attacking)


def _classes(states: Records) -> Ints:
    """As the first job begins."""
    enlisted = states["operators"][:, None] >> np.arange(MAX_UNITS) & 1 == 1
    beginning = (states["campaign"]["job"] == 0) & (states["mission"]["turn"] == 1)
    classes = card_set(states["units"]["kind"], enlisted & beginning[:, None])
    return union(classes.reshape(len(states), -1, SIDE_SLOTS))
