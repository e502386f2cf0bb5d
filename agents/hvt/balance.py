"""HVT: difficulties, rulings, and every kind of card."""

from collections.abc import Iterator
from typing import cast

from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Records
from ot_envs.games.hvt.data.options import DIFFICULTIES, DuelOptions, SoloOptions
from ot_envs.games.hvt.data.pack import HvtPack
from ot_envs.games.hvt.rules.state import CHALLENGES, KIA

from ..reporting.balance_plan import (
    Breakdown,
    Changes,
    Comparison,
    Label,
    Plan,
    card_set,
    heading,
    settings,
    union,
)

_RULINGS: list[tuple[str, str, Changes]] = [
    (
        "Criticals only where tagged",
        "In force, any natural 1 kills and any natural 6 heals. "
        "Here each counts only on a variable that carries its tag.",
        {"criticals": "tagged"},
    ),
    (
        "The Wounded may always deploy",
        "In force, a Wounded operator deploys only when nobody is Active. Here the player is free.",
        {"wounded_deploy": "free"},
    ),
    (
        "The HVT player aims the counterattacks",
        "In force, a counterattack picks its victim at random. Here the HVT player picks.",
        {"hvt_picks_target": True},
    ),
    (
        "A balanced draw",
        "In force, the whole team is drawn at random. "
        "Here it is sure to have a Commando or Fighter, and its specialists.",
        {"balanced_draw": True},
    ),
]


def plan(config: Config) -> Plan:
    options, pack = cast(SoloOptions, config.options), cast(HvtPack, config.pack)
    levels = [
        (Label(heading(name), f"team of {level.operators}, {level.hp} HP"), {"difficulty": name})
        for name, level in DIFFICULTIES.items()
    ]
    tables: list[Comparison | Breakdown] = [Comparison("Difficulty", "", levels)]
    tables += [Comparison(title, note, levels, ruling) for title, note, ruling in _RULINGS]
    if options.team is None:
        pools = settings("pool", ("named", "generic", "all"))
        tables += [Comparison("Operator deck", "", pools), _operators(pack)]
    tables += _opposition(pack, options)
    tables.append(
        Breakdown(
            "Scenarios",
            "The scenario has no effect on play, so these rows differ by chance alone.",
            "dealt",
            [Label(name) for name in pack.scenarios],
            lambda states: card_set(states["scenario"]),
            exact=lambda solution: dict.fromkeys(range(len(pack.scenarios)), solution.value),
        )
    )
    note = "The report on hvt-duel has one more ruling: whether the HVT player aims counterattacks."
    return Plan("the operators", 100_000, tables, "" if isinstance(options, DuelOptions) else note)


def _operators(pack: HvtPack) -> Breakdown:
    def team(states: Records) -> Ints:
        return union(card_set(states["team"]["card"], states["team"]["status"] != KIA))

    return Breakdown(
        "Operators",
        "Games with this operator in the team.",
        "dealt",
        [Label(card.name, heading(card.archetype), card.stand_in) for card in pack.operators],
        team,
        exact=lambda solution: solution.by_operator,
    )


def _opposition(pack: HvtPack, options: SoloOptions) -> Iterator[Breakdown]:
    duel = isinstance(options, DuelOptions)
    challenges = [
        Label(card.name, "initiative" * card.initiative, card.stand_in) for card in pack.challenges
    ]
    if options.target is None:
        yield Breakdown(
            "Targets",
            "Games against this target. The lower the rate, the harder the target."
            if not duel
            else "Games against this target, which the HVT player picked after seeing the team.",
            "chosen" if duel else "dealt",
            [
                Label(
                    card.name, f"weak to {', '.join(card.vulnerable_to) or 'nobody'}", card.stand_in
                )
                for card in pack.targets
            ],
            lambda states: card_set(states["target"]),
            exact=lambda solution: solution.by_target,
        )
    if duel:
        yield Breakdown(
            "Challenges in hand",
            "Games in which the HVT player drew this card, whether or not it was played.",
            "dealt",
            challenges,
            lambda states: states["hand"],
        )
        yield Breakdown(
            "Challenges lined up",
            "Games in which the HVT player put this card among the five.",
            "chosen",
            challenges,
            lambda states: union(card_set(states["line_up"])) * (states["lined_up"] == CHALLENGES),
        )
    else:
        yield Breakdown(
            "Challenges",
            "Games that opened with this card. Later cards are not counted: "
            "only teams that survive get to see them, which would flatter every card.",
            "dealt",
            challenges,
            lambda states: card_set(states["challenge"], states["cleared"] == 0),
            exact=lambda solution: solution.by_first_card,
        )
