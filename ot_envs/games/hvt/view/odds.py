"""What a player can work out from the cards, counted in faces of a die.

Every observation holds dozens of these, so the rules are asked about each case once, at set-up.
Cards and variables are indexed one up, so that NONE has an entry. The KIA's entries stay 0.
"""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import scratch, wide
from ot_envs.core.spec import NONE

from ..data.pack import ARCHETYPES, GOOD, VARIABLES
from ..data.setup import PART, PARTS, Setup, Skill, Strike
from ..rules.confrontation import attack_tier, face_to_hit
from ..rules.gauntlet import face_needed
from ..rules.sets import overlap, with_card
from ..rules.state import ACTIVE, KIA, MAX_TEAM, Operator, State


@inlined
def faces_from(need: int) -> int:
    return 7 - need


@inlined
def faces_to_clear(setup: Setup, operator: Operator, challenge: int, variable: int) -> int:
    """At that variable or, while it is NONE, at the card's hardest."""
    return wide(
        setup.clears[variable + 1, challenge + 1].faces[_training(operator), operator.status]
    )


@inlined
def strike_at(setup: Setup, operator: Operator, target: int, matched: bool) -> Strike:
    """`matched` says whether any living operator matches the target's vulnerability."""
    return setup.strikes[wide(matched), target + 1].by[operator.archetype, operator.status]


@inlined
def firepower(state: State, setup: Setup, target: int, alive: int) -> int:
    """The faces that would hit, summed over the living operators as if all were Active."""
    faces, matched = 0, overlap(setup.targets[target].vulnerable_to, alive)
    for place in range(MAX_TEAM):
        faces += wide(strike_at(setup, state.team[place], target, matched).hits_if_active)
    return faces


@inlined
def skill_of(setup: Setup, operator: Operator) -> Skill:
    return setup.skills[where(operator.status == KIA, len(setup.skills) - 1, _training(operator))]


@inlined
def faces_to_clear_all(skill: Skill, cards: int) -> int:
    """Summed over every variable of a set of challenges."""
    faces = 0
    for part in range(PARTS):
        faces += wide(skill.clears[part, cards >> part * PART & bits.first(PART)])
    return faces


@inlined
def _training(operator: Operator) -> int:
    return 2 * operator.archetype + wide(operator.init)


@rule
def tabulate(setup: Setup) -> None:
    operator = scratch(Operator)
    for training in range(2 * len(ARCHETYPES)):
        for status in range(KIA):
            operator.archetype, operator.init = training // 2, training % 2 == 1
            operator.status = status
            _tabulate_clears(setup, operator)
            _tabulate_strikes(setup, operator)
        operator.status = ACTIVE
        _tabulate_skill(setup, operator)
    for card in bits.members(setup.challenge_deck):
        if setup.challenges[card].initiative:
            setup.with_initiative = with_card(setup.with_initiative, card)


@rule
def _tabulate_clears(setup: Setup, operator: Operator) -> None:
    for card in bits.members(setup.challenge_deck):
        challenge = setup.challenges[card]
        for variable in range(NONE, VARIABLES):
            need = face_needed(operator, challenge, challenge.hardest if variable < 0 else variable)
            faces = setup.clears[variable + 1, card + 1].faces
            faces[_training(operator), operator.status] = faces_from(need)


@rule
def _tabulate_skill(setup: Setup, operator: Operator) -> None:
    skill = skill_of(setup, operator)
    for card in bits.members(setup.challenge_deck):
        tier = setup.challenges[card].tiers[operator.archetype]
        skill.ratings[card + 1] = faces_from(tier)
        if tier == GOOD:
            skill.good = with_card(skill.good, card)
        faces = 0
        for variable in range(VARIABLES):
            faces += faces_to_clear(setup, operator, card, variable)
        # The subsets that end with this card are those of the earlier cards, with it added.
        sums, earlier = skill.clears[card // PART], bits.only(card % PART)
        for subset in range(earlier):
            sums[earlier + subset] = sums[subset] + faces


@rule
def _tabulate_strikes(setup: Setup, operator: Operator) -> None:
    for card in bits.members(setup.target_deck):
        target = setup.targets[card]
        for alive in (0, target.vulnerable_to):
            strike = strike_at(setup, operator, card, alive != 0)
            strike.hits = faces_from(face_to_hit(operator, target, alive))
            strike.hits_if_active = faces_from(attack_tier(operator.archetype, target, alive))
            strike.matches = bits.has(target.vulnerable_to, operator.archetype)
