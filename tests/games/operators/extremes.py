"""Operators' packs and options at their limits."""

from collections import Counter
from typing import get_args

from ot_envs.games.operators.data.options import Variant
from ot_envs.games.operators.data.pack import (
    ABILITIES,
    EQUIPMENT,
    GEAR,
    POINT_DECKS,
    STARTING_TOKENS,
    OperatorsPack,
    PointCard,
)

EXAMPLES = 30  # for each mode


def pack(make):
    abilities = make.rng.sample(ABILITIES, len(ABILITIES))
    bag = Counter(make.pick("bag", GEAR) for _ in range(STARTING_TOKENS))
    make.given |= {
        "AbilityToken.name": abilities.pop,
        "StartingBag.tokens": lambda: [{"token": kind, "count": n} for kind, n in bag.items()],
        # A bonus counts for most on what the bags are full of.
        "PointCard.token": lambda: make.rng.choice([k for k in bag if k in EQUIPMENT] or EQUIPMENT),
    }
    made = make.table(OperatorsPack, game="operators")
    cards = [make.table(PointCard, deck=deck) for deck in POINT_DECKS]
    made["point_cards"][: len(cards)] = cards
    return made


def options(make, model, pack):
    made = make.table(model, red=None, blue=None)
    made["variants"] = make.some("variants", get_args(Variant), most=2)
    if make.rng.random() < 0.3:
        made["red"] = [c["name"] for c in make.rng.sample(pack["characters"], made["team_size"])]
    return made
