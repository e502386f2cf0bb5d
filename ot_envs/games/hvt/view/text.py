"""The table in words, as one seat sees it."""

from collections.abc import Iterator, Sequence

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE, OVER, DealtNames, Scene

from ..data.options import OPERATORS_SIDE
from ..data.pack import ARCHETYPES, ATTACKS, ChallengeCard, HvtPack, TargetCard
from ..data.setup import Setup
from ..rules import actions, events
from ..rules.confrontation import RECOVER_ON, face_to_hit, may_recover
from ..rules.duel import is_hvt
from ..rules.gauntlet import HEAL_ON, OUTCOMES, face_needed, treatments
from ..rules.sets import living_archetypes
from ..rules.state import ATTACK, CHALLENGES, DEPLOYMENT, KIA, MAX_TEAM, STATUSES, TURNS, State
from .odds import faces_from

HvtScene = Scene[State, Setup, HvtPack]

_QUESTIONS = (
    "choose the target",
    "line up a challenge",
    "choose the variable",
    "heal or deploy",
    "attack or recover",
    "aim the counterattack",
)


def names(scene: HvtScene) -> dict[str, Sequence[str]]:
    pack, target = scene.pack, scene.state.target
    return {
        "scenario": pack.scenarios,
        "target": [card.name for card in pack.targets],
        "operator": [card.name for card in pack.operators],
        "challenge": [card.name for card in pack.challenges],
        "attack": [] if target == NONE else [a.name for a in pack.targets[target].attacks],
        "team": team_names(scene),
        "archetype": ARCHETYPES,
        "outcome": OUTCOMES,
        "shot": events.SHOTS,
        "change": events.CHANGES,
    }


@rule
def _card_of(state: State, setup: Setup, place: int) -> int:
    return wide(state.team[place].card) if place < setup.team_size else NONE


@rule
def _attack_of(state: State, setup: Setup, attack: int) -> int:
    return NONE if state.target == NONE or attack >= ATTACKS else state.target * ATTACKS + attack


DEALT_NAMES = {
    "team": DealtNames(lambda pack: [card.name for card in pack.operators], _card_of),
    "attack": DealtNames(
        lambda pack: [a.name for t in pack.targets for a in t.attacks], _attack_of
    ),
}


def team_names(scene: HvtScene) -> list[str]:
    """Copies of one generic card are told apart by a number."""
    cards = [scene.state.team[slot].card for slot in range(scene.setup.team_size)]
    return [
        scene.pack.operators[card].name + f" {cards[: i + 1].count(card)}" * (cards.count(card) > 1)
        for i, card in enumerate(cards)
    ]


def action_name(scene: HvtScene, verb: int, argument: int) -> str:
    state, pack, team = scene.state, scene.pack, team_names(scene)
    match verb:
        case actions.DEPLOY:
            return f"deploy {team[argument]}"
        case actions.HEAL:
            return f"heal {team[argument % MAX_TEAM]} by {team[argument // MAX_TEAM]}"
        case actions.STRIKE:
            return f"attack with {team[argument]}"
        case actions.RECOVER:
            return f"recover {team[argument]}"
        case actions.CHOOSE_TARGET:
            return f"target {pack.targets[argument].name}"
        case actions.CHOOSE_CARD:
            return f"line up {pack.challenges[bits.nth(state.hand, argument)].name}"
        case actions.CHOOSE_VARIABLE:
            return f"variable {argument + 1}: {variable_text(scene, argument)}"
        case _:
            return f"counterattack {team[argument]}"


def action_note(scene: HvtScene, verb: int, argument: int) -> str:
    state, setup, pack = scene.state, scene.setup, scene.pack
    match verb:
        case actions.DEPLOY:
            challenge = setup.challenges[state.challenge]
            return _needs(face_needed(state.team[argument], challenge, state.variable))
        case actions.HEAL:
            return _needs(HEAL_ON)
        case actions.STRIKE:
            target = setup.targets[state.target]
            return _needs(face_to_hit(state.team[argument], target, living_archetypes(state)))
        case actions.RECOVER:
            return _needs(RECOVER_ON)
        case actions.CHOOSE_TARGET:
            card = pack.targets[argument]
            attacks = " or ".join(f"{attack.threshold}+" for attack in card.attacks)
            return f"vulnerable to {weakness(card)}; hits on {attacks}"
        case actions.CHOOSE_CARD:
            return _ratings(pack.challenges[bits.nth(state.hand, argument)])
        case actions.CHOOSE_VARIABLE:
            team = (each for each in list(state.team)[: setup.team_size] if each.status != KIA)
            needs = (
                face_needed(each, setup.challenges[state.challenge], argument) for each in team
            )
            return "they would need " + " ".join(f"{need}+" for need in needs)
        case _:
            need = setup.targets[state.target].attacks[state.attack]
            return f"{STATUSES[state.team[argument].status]}; {_needs(need)}"


def _needs(face: int) -> str:
    return f"needs {face}+ ({faces_from(face) / 6:.0%})"


def describe(scene: HvtScene, seat: int) -> str:
    state, pack = scene.state, scene.pack
    lines = [f"Scenario: {pack.scenarios[state.scenario]}"]
    if state.target != NONE:
        lines.append(f"Target: {pack.targets[state.target].name}, {state.hp} HP")
        lines += [f"  {line}" for line in _target_notes(scene)]
    lines.append(progress(scene))
    if state.challenge != NONE:
        lines.append(f"  {_ratings(pack.challenges[state.challenge])}")
    for slot, name in enumerate(team_names(scene)):
        lines.append(f"  {name}: {', '.join(_operator_notes(scene, slot))}")
    if cards := hand(scene, seat):
        lines.append("Hand:")
        for index, place in cards:
            card, where = pack.challenges[index], f", place {place}" if place else ""
            lines.append(f"  {_title(card)}{where}. {_ratings(card)}")
    return "\n".join([*lines, status(scene)])


def _title(card: ChallengeCard) -> str:
    return card.name + " (initiative)" * card.initiative


def _ratings(card: ChallengeCard) -> str:
    good, ordinary = (", ".join(listed) or "nobody" for listed in (card.good, card.ordinary))
    return f"Good: {good}; Ordinary: {ordinary}"


def variable_text(scene: HvtScene, index: int) -> str:
    variable = scene.setup.challenges[scene.state.challenge].variables[index]
    tags = ", 1 kills" * bool(variable.kills) + ", 6 heals" * bool(variable.recovers)
    return f"{variable.threshold}+{tags if scene.setup.tagged_criticals else ''}"


def weakness(card: TargetCard) -> str:
    return f"{' or '.join(card.vulnerable_to) or 'nobody'}, {card.threshold}+"


def _target_notes(scene: HvtScene) -> Iterator[str]:
    card = scene.pack.targets[scene.state.target]
    yield f"vulnerable to {weakness(card)}"
    for i, attack in enumerate(card.attacks):
        if scene.state.attack in (NONE, i):
            yield f"{attack.name}, {attack.threshold}+"


def progress(scene: HvtScene) -> str:
    state = scene.state
    if state.attack != NONE:
        return f"Confrontation, turn {state.turn + 1} of {TURNS}"
    if state.challenge == NONE:
        if state.cleared or not scene.setup.duel:
            return f"Gauntlet: {state.cleared} of {CHALLENGES} challenges faced"
        return f"Line-up: {state.lined_up} of {CHALLENGES} cards face down"
    card = scene.pack.challenges[state.challenge]
    line = f"Challenge {state.cleared + 1} of {CHALLENGES}: {_title(card)}"
    if state.variable != NONE:
        line += f", variable {state.variable + 1}: {variable_text(scene, state.variable)}"
    return line


def _operator_notes(scene: HvtScene, slot: int) -> Iterator[str]:
    operator = scene.state.team[slot]
    yield STATUSES[operator.status]
    yield ARCHETYPES[operator.archetype] + " with Init" * bool(operator.init)
    yield from operator_rolls(scene, slot)
    yield from operator_marks(scene, slot)


def operator_rolls(scene: HvtScene, slot: int) -> Iterator[str]:
    state, setup, operator = scene.state, scene.setup, scene.state.team[slot]
    if operator.status == KIA:
        return
    if state.variable != NONE:
        challenge = setup.challenges[state.challenge]
        yield f"clears on {face_needed(operator, challenge, state.variable)}+"
    if state.target != NONE:
        target = setup.targets[state.target]
        yield f"hits on {face_to_hit(operator, target, living_archetypes(state))}+"


def operator_marks(scene: HvtScene, slot: int) -> Iterator[str]:
    state, operator = scene.state, scene.state.team[slot]
    if operator.status == KIA:
        return
    if operator.heals and state.attack == NONE:
        yield f"heals left: {operator.heals}"
    if not operator.deployed:
        yield "not yet deployed"
    if operator.acted:
        yield "has acted"


def hand(scene: HvtScene, seat: int) -> list[tuple[int, int]]:
    """Each card that the seat holds, with its place in the line-up."""
    state = scene.state
    if not (is_hvt(scene.setup, seat) and state.hand):
        return []
    return [(card, int(state.places[i])) for i, card in enumerate(bits.members(state.hand))]


def status(scene: HvtScene) -> str:
    state = scene.state
    if state.to_move == OVER:
        return "The operators win." if state.winner == OPERATORS_SIDE else "The mission fails."
    return f"{scene.seats[state.to_move].name} to move: {_question(state)}"


def _question(state: State) -> str:
    if state.phase == DEPLOYMENT and not treatments(state):
        return "deploy"
    if state.phase == ATTACK and not may_recover(state):
        return "attack"
    return _QUESTIONS[state.phase]
