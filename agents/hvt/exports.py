"""What HVT adds to an export: its difficulties, and what the rules make of the cards as tables."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from ot_envs import InputError
from ot_envs.core import bits
from ot_envs.core.records import scratch
from ot_envs.core.spec import NONE
from ot_envs.engine.config import Config, reconfigure
from ot_envs.games.hvt.data.options import DIFFICULTIES, SoloOptions
from ot_envs.games.hvt.data.pack import ARCHETYPES, ATTACKS, GOOD, VARIABLES, HvtPack
from ot_envs.games.hvt.data.setup import Setup
from ot_envs.games.hvt.rules.confrontation import face_to_hit
from ot_envs.games.hvt.rules.state import ACTIVE, CHALLENGES, KIA, TURNS, Operator
from ot_envs.games.hvt.rules.team import enlist
from ot_envs.games.hvt.view.odds import faces_from, faces_to_clear

from ..reporting.report import Report


def difficulties_of(config: Config) -> dict[str, Config]:
    """Its own first, and then the others that its options allow. Empty for another game."""
    if not isinstance(config.options, SoloOptions):
        return {}
    configs = {}
    for difficulty in (config.options.difficulty, *DIFFICULTIES):
        with suppress(InputError):
            configs[difficulty] = reconfigure(config, {"difficulty": difficulty})
    return configs


def tables_for(config: Config) -> Report:
    """Empty for a game that has none."""
    return _hvt_tables(config.setups[0], config.pack) if isinstance(config.pack, HvtPack) else {}


def _hvt_tables(setup: Setup, pack: HvtPack) -> Report:
    sizes = {
        "operator": len(pack.operators),
        "target": len(pack.targets),
        "challenge": len(pack.challenges),
        "variable": VARIABLES,
        "attack": ATTACKS,
        "wounded": KIA,  # the statuses before it
        "match_alive": 2,
    }

    def lookup(description: str, axes: str, entry: Callable[..., Any]) -> Report:
        values = np.empty([sizes[axis] for axis in axes.split()], int)
        for index in np.ndindex(values.shape):
            values[index] = entry(*index)
        return {"description": description, "axes": axes.split(), "values": values.tolist()}

    def operator(card: int, status: int = ACTIVE) -> Operator:
        made = scratch(Operator)
        enlist(made, setup, card)
        made.status = status
        return made

    def clears(challenge: int, card: int, status: int, variable: int = NONE) -> int:
        return faces_to_clear(setup, operator(card, status), challenge, variable)

    def tier(challenge: int, card: int) -> int:
        return setup.challenges[challenge].tiers[operator(card).archetype]

    def hits(target: int, card: int, status: int, match_alive: int) -> int:
        alive = bits.first(len(ARCHETYPES)) * match_alive
        return faces_from(face_to_hit(operator(card, status), setup.targets[target], alive))

    return {
        "start": {
            "description": "the size of the team, and the features that a mission starts with",
            "axes": ["difficulty"],
            "values": {
                name: {
                    "operators": level.operators,
                    "hp": level.hp,
                    "counterattacks": level.counterattacks,
                    "challenges_left": CHALLENGES,
                    "turns_left": TURNS,
                }
                for name, level in DIFFICULTIES.items()
            },
        },
        "heals": lookup(
            "heal attempts at the start", "operator", lambda card: operator(card).heals
        ),
        "clears": lookup(
            "faces that clear a challenge", "challenge operator wounded variable", clears
        ),
        "clears_hardest": lookup(
            "the same at its hardest variable", "challenge operator wounded", clears
        ),
        "ratings": lookup(
            "faces that an operator's rating at a challenge is worth",
            "challenge operator",
            lambda challenge, card: faces_from(tier(challenge, card)),
        ),
        "good": lookup(
            "1 if that rating is Good",
            "challenge operator",
            lambda challenge, card: tier(challenge, card) == GOOD,
        ),
        "kills": lookup(
            "1 if a natural 1 is KIA",
            "challenge variable",
            lambda challenge, variable: setup.challenges[challenge].variables[variable].kills,
        ),
        "recovers": lookup(
            "1 if a natural 6 makes the operator Active",
            "challenge variable",
            lambda challenge, variable: setup.challenges[challenge].variables[variable].recovers,
        ),
        "hits": lookup(
            "faces that hit a target; match_alive is 1 while anyone it is vulnerable to lives",
            "target operator wounded match_alive",
            hits,
        ),
        "attacks": lookup(
            "faces on which a target's attack hits",
            "target attack",
            lambda target, attack: faces_from(setup.targets[target].attacks[attack]),
        ),
    }
