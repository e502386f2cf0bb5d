"""Phobos Rising!'s packs and options at their limits."""

from ot_envs.games.phobos.data import vocabulary
from ot_envs.games.phobos.data.pack import (
    COSTS,
    MAX_CELLS,
    MAX_UNITS,
    PLACEMENTS,
    Gear,
    PhobosPack,
    Troop,
)
from ot_envs.games.phobos.data.vocabulary import SYMBOLS, VERBS, Effect

EXAMPLES = 40  # for each mode
_GROUPS = [*COSTS, "special"]


def _cells(make):
    """Rows of any width, which touch, with the placements anywhere among them."""
    size = make.pick("cells", range(len(PLACEMENTS), MAX_CELLS + 1))
    numbers = make.rng.sample([*PLACEMENTS, *range(999, 999 - size + len(PLACEMENTS), -1)], size)
    width = make.pick("width", range(3, 17))
    return [{"number": n, "row": i // width, "column": i % width} for i, n in enumerate(numbers)]


def _effect(make, verb, verbs, depth):
    def nested():
        return _effects(make, verbs, depth - 1)

    def between():
        starts = make.some("options", [verb for verb in VERBS if verb != "choose"], 2, 4)
        return [[_effect(make, start, verbs, 0), *nested()] for start in starts]

    made = make.table(Effect, do=verb, units=[], symbols=[], then=[], otherwise=[], between=[])
    parts = {
        "units": lambda: make.some("units", _GROUPS),
        "symbols": lambda: make.some("symbols", SYMBOLS, 1),
        "then": nested,
        "otherwise": nested,
        "between": between,
    }
    keys = ("do", *vocabulary._KEYS.get(verb, ()))
    return {key: parts[key]() if key in parts else made[key] for key in keys}


def _effects(make, verbs, depth, least=0):
    size = make.rng.randint(least, 2) if depth > 0 else 0
    return [_effect(make, make.rng.choice(verbs), verbs, depth) for _ in range(size)]


def pack(make):
    # A deck made of two or three verbs goes where a mixed one never does.
    verbs = make.some("verbs", VERBS, 2)
    troops = make.pick("troops", range(1, MAX_UNITS + 1))
    gear = make.pick("gear", range(MAX_UNITS - troops + 1))
    make.given |= {
        "PhobosPack.troops": lambda: [make.table(Troop) for _ in range(troops)],
        "PhobosPack.gear": lambda: [make.table(Gear) for _ in range(gear)],
        "Map.cells": lambda: _cells(make),
        "Installation.recruits": lambda: make.some("recruits", _GROUPS),
        "OpsCard.effects": lambda: _effects(make, verbs, 2),
        "OpsCard.starts_in_reserve": lambda: make.rng.random() < 0.2,
        "SpecialAction.positive": lambda: _effects(make, verbs, 1, least=1),
        "SpecialAction.burnout": lambda: _effects(make, verbs, 1),
    }
    made = make.table(PhobosPack, game="phobos")
    made["troops"][0].update(kind="cadre", special=False)
    made["ops"][0]["starts_in_reserve"] = False
    made["special_actions"]["net_run"]["positive"].append({"do": "reveal"})
    for cell in made["map"]["cells"]:
        cell["terrain"] = make.rng.choice(made["terrain"])["name"]
    for mission in made["missions"]:
        mission["final"] = mission is made["missions"][-1]
        mission["captures"] = min(mission["captures"], len(made["installations"]))
        resolution = {key: mission.pop(key) for key in ("opfor", "symbols", "positives")}
        if not mission["captures"] or resolution["positives"]:
            mission["opfor"] = resolution["opfor"] or 0
            mission["symbols"] = resolution["symbols"] or ["cyber"]
            mission["positives"] = resolution["positives"] or 1
    return made


def options(make, model, pack):
    dealt = sum(not card["starts_in_reserve"] for card in pack["ops"])
    made = make.table(model, mission=None, team=None)
    made["ops_cards"] = min(made["ops_cards"], dealt)
    # These two only repeat what has been played, up to 20,000 times.
    made["max_operations"] = min(made["max_operations"], 15)
    made["campaign_failures"] = min(made["campaign_failures"], 3)
    if make.rng.random() < 0.2:
        made["team"] = [pack["troops"][0]["name"]]
        made["mission"] = None if made["campaign"] else pack["missions"][-1]["name"]
    return made
