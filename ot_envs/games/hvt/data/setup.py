"""The cards and options as one read-only record."""

from typing import Annotated

from ot_envs.config.names import find_name, words
from ot_envs.core import bits
from ot_envs.core.records import Array, Grid, Int8, Int16, Record
from ot_envs.core.spec import NONE, GameSetup
from ot_envs.errors import InputError

from ..rules.state import MAX_TEAM, STATUSES
from .options import DIFFICULTIES, CoopOptions, DuelOptions, SoloOptions
from .pack import (
    ARCHETYPES,
    ATTACKS,
    MAX_CHALLENGES,
    MAX_OPERATORS,
    MAX_TARGETS,
    VARIABLES,
    HvtPack,
)

MEDIC = ARCHETYPES.index("medic")
_COMBAT_CAPABLE = ("commando", "fighter")  # §13
_COMBAT_SPECIALISTS = (*_COMBAT_CAPABLE, "sniper")  # §8
COMBAT_SPECIALISTS = sum(1 << ARCHETYPES.index(name) for name in _COMBAT_SPECIALISTS)

PART = 6  # cards: the challenge deck is cut into parts, each with a lookup for its every subset
PARTS = MAX_CHALLENGES // PART


class Recruit(Record):
    archetype: int
    init: bool


class Target(Record):
    vulnerable_to: int  # a set of archetypes
    threshold: int
    attacks: Annotated[Array[int], ATTACKS]


class Variable(Record):
    threshold: int
    kills: bool  # on a natural 1, under the `criticals` option in force
    recovers: bool  # on a natural 6, likewise


class Challenge(Record):
    initiative: bool
    tiers: Annotated[Array[int], len(ARCHETYPES)]
    variables: Annotated[Array[Variable], VARIABLES]
    hardest: int  # the first variable with the highest threshold


class Strike(Record):
    hits: Int8
    hits_if_active: Int8
    matches: Int8


class Clears(Record):
    faces: Annotated[Grid[Int8], 2 * len(ARCHETYPES), len(STATUSES)]  # each without Init, and with


class Strikes(Record):
    by: Annotated[Grid[Strike], len(ARCHETYPES), len(STATUSES)]


class Skill(Record):
    """How one archetype, with or without Init, fares at the challenges while Active."""

    good: int  # a set of cards
    ratings: Annotated[Array[Int8], MAX_CHALLENGES + 1]
    clears: Annotated[Grid[Int16], PARTS, 1 << PART]


class Setup(GameSetup):
    operators: Annotated[Array[Recruit], MAX_OPERATORS]
    targets: Annotated[Array[Target], MAX_TARGETS]
    challenges: Annotated[Array[Challenge], MAX_CHALLENGES]
    # Decks, as sets of cards.
    scenario_deck: int
    target_deck: int
    challenge_deck: int
    pools: Annotated[Array[int], MAX_TEAM]  # for each place in the team

    team_size: int
    hp: int
    counterattacks: int
    team: Annotated[Array[int], MAX_TEAM]  # cards, or NONE to draw
    target: int
    tagged_criticals: bool
    wounded_deploy_freely: bool
    duel: bool
    hvt_picks_target: bool
    commanders: int  # seats on the operators' side

    # Filled in and read by view/odds.py.
    clears: Annotated[Grid[Clears], VARIABLES + 1, MAX_CHALLENGES + 1]
    strikes: Annotated[Grid[Strikes], 2, MAX_TARGETS + 1]
    skills: Annotated[Array[Skill], 2 * len(ARCHETYPES) + 1]  # the last is the KIA's
    with_initiative: int  # a set of cards


def prepare(setup: Setup, pack: HvtPack, options: SoloOptions) -> None:
    level = DIFFICULTIES[options.difficulty]
    setup.team_size, setup.hp = level.operators, level.hp
    setup.counterattacks = level.counterattacks
    setup.tagged_criticals = options.criticals == "tagged"
    setup.wounded_deploy_freely = options.wounded_deploy == "free"
    setup.duel = isinstance(options, DuelOptions)
    setup.hvt_picks_target = isinstance(options, DuelOptions) and options.hvt_picks_target
    setup.commanders = options.players if isinstance(options, CoopOptions) else 1
    setup.target = NONE
    if options.target is not None:
        setup.target = find_name("target", options.target, [card.name for card in pack.targets])
    _copy_cards(setup, pack)
    if options.team is None:
        _prepare_draw(setup, pack, options)
    else:
        _prepare_team(setup, pack, options.team)


def _copy_cards(setup: Setup, pack: HvtPack) -> None:
    setup.scenario_deck = bits.first(len(pack.scenarios))
    setup.target_deck = bits.first(len(pack.targets))
    setup.challenge_deck = bits.first(len(pack.challenges))
    for recruit, operator in zip(setup.operators, pack.operators, strict=False):
        recruit.archetype = ARCHETYPES.index(operator.archetype)
        recruit.init = operator.init
    for target, printed in zip(setup.targets, pack.targets, strict=False):
        target.vulnerable_to = bits.of(map(ARCHETYPES.index, printed.vulnerable_to))
        target.threshold = printed.threshold
        for i, attack in enumerate(printed.attacks):
            target.attacks[i] = attack.threshold
    for challenge, card in zip(setup.challenges, pack.challenges, strict=False):
        challenge.initiative = card.initiative
        challenge.hardest = card.variables.index(max(card.variables))
        for i, archetype in enumerate(ARCHETYPES):
            challenge.tiers[i] = card.tier(archetype)
        for i, variable in enumerate(challenge.variables):
            variable.threshold = card.variables[i]
            variable.kills = not setup.tagged_criticals or i + 1 in card.crit_fail
            variable.recovers = not setup.tagged_criticals or i + 1 in card.crit_success


def _prepare_draw(setup: Setup, pack: HvtPack, options: SoloOptions) -> None:
    pool = {
        i: card.archetype
        for i, card in enumerate(pack.operators)
        if options.pool == "all" or card.generic == (options.pool == "generic")
    }
    places = []
    if options.balanced_draw:
        fighters = bits.of(i for i in pool if pool[i] in _COMBAT_CAPABLE)
        specialists = bits.of(i for i in pool if pool[i] not in _COMBAT_SPECIALISTS)
        places = [fighters] + [specialists] * DIFFICULTIES[options.difficulty].specialists
    places += [bits.of(pool)] * (setup.team_size - len(places))
    for place, cards in enumerate(places):
        # Every earlier draw that could take one of these cards may have done so.
        if bits.count(cards) <= sum(earlier & cards != 0 for earlier in places[:place]):
            raise InputError(
                f"the pack's {options.pool!r} pool has too few operators for this draw"
            )
        setup.team[place], setup.pools[place] = NONE, cards


def _prepare_team(setup: Setup, pack: HvtPack, team: tuple[str, ...]) -> None:
    """An archetype stands for its generic card, which may repeat. A person may not."""
    generics = {card.archetype: i for i, card in enumerate(pack.operators) if card.generic}
    names = [*generics, *(card.name for card in pack.operators)]
    cards = [*generics.values(), *range(len(pack.operators))]
    chosen: list[int] = []
    for typed in team:
        if words(typed) in [(archetype,) for archetype in ARCHETYPES if archetype not in generics]:
            raise InputError(f"the pack has no generic card for the archetype {typed!r}")
        card = cards[find_name("operator", typed, names)]
        if card in chosen and not pack.operators[card].generic:
            raise InputError(f"{pack.operators[card].name} is in the team twice")
        setup.team[len(chosen)] = card
        chosen.append(card)
