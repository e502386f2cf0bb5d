"""The game in words. Every seat sees the same."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ot_envs.core import bits
from ot_envs.core.spec import NONE, OVER, Scene

from ..data.options import RED, TEAMS
from ..data.pack import (
    ABILITIES,
    BOARD_GEAR,
    KINDS,
    MAX_HOSTAGES,
    NANOTECHNOLOGY,
    VETERAN,
    OperatorsPack,
)
from ..data.setup import HOSTAGE_RESCUE, SKIRMISH, Setup
from ..data.tokens import ARMOR, LIFE
from ..rules import actions, agenda
from ..rules.boards import gear_kind, price
from ..rules.picks import token_owner
from ..rules.purchase import cheapest, for_sale, offer_of
from ..rules.state import USES, Operator, State, Team
from ..rules.team import can, fighter, named_by, other
from ..rules.tokens import effect_of, kind_value
from . import glosses
from .odds import CERTAIN, knockout_odds

OperatorsScene = Scene[State, Setup, OperatorsPack]

_MISSIONS = ("Skirmish", "Capture the Point", "Hostage Rescue")
_ORDINALS = ("", "2nd ", "3rd ", "4th ", "5th ", "6th ")
_PLAINLY = "by weapon tokens alone"  # the odds leave out Drone, Veteran and a flash-bang's damage

# For each decision: what is asked, and what an action does with the thing that it names.
_DECISIONS = {
    agenda.BAN: ("ban a character or an ability", "ban {}"),
    agenda.PICK_CHARACTER: ("pick a character", "pick {}"),
    agenda.PICK_COMMANDER: ("choose the commander", "promote {}"),
    agenda.PICK_ABILITY: ("pick an ability", "pick {}"),
    agenda.SURVEILLANCE: ("Surveillance: put back a token for an enemy redraw", "put back {}"),
    agenda.SCOUT: ("Scout: have an enemy token redrawn", "scout {}"),
    agenda.CAMOUFLAGE: ("Camouflage: put back an enemy token", "put back {}"),
    agenda.BULLET_STORM: ("Bullet storm: draw an extra token", ""),
    agenda.AIM: ("focus the grenades, or fire a rubber bullet", "rubber {}"),
    agenda.SACRIFICE: ("Sacrifice: take one token's damage", "take {}"),
    agenda.RECIPIENT: ("Commander: choose whom to share with", "share with {}"),
    agenda.SPLIT: ("Commander: hand out armor or life", ""),
    agenda.ADRENALIN: ("Adrenalin burst: take life in place of money", "life for {}"),
    agenda.GRENADE: ("grenade: trash a token", "trash {}"),
    agenda.PRESS: ("press on or stop", ""),
    agenda.PURCHASE: ("purchase", "buy {}"),
    agenda.SLEDGEHAMMER: ("Sledgehammer: trash a token", "trash {}"),
    agenda.SWAP: ("swap two characters", "swap {}"),
    agenda.RESULT: ("the game is settled; pass to end it", ""),
}


def names(scene: OperatorsScene) -> dict[str, Sequence[str]]:
    pack = scene.pack
    return {
        "character": [character.name for character in pack.characters],
        "team": TEAMS,
        "token": token_names(pack),
        "ability": ABILITIES,
        "point card": [card.name for card in pack.point_cards],
        "hostage card": [f"{n} hostage{'s' * (n != 1)}" for n in range(MAX_HOSTAGES + 1)],
    }


def token_names(pack: OperatorsPack) -> list[str]:
    """A starting token goes by its kind, and gear by its owner too."""
    gear = (
        f"{character.name}'s {_ORDINALS[character.gear[:i].count(kind)]}{kind}"
        for character in pack.characters
        for i, kind in enumerate(character.gear)
    )
    return [*KINDS, *gear]


def name_of(scene: OperatorsScene, operator: Operator) -> str:
    return scene.pack.characters[operator.character].name


def action_name(scene: OperatorsScene, verb: int, argument: int) -> str:
    state, setup = scene.state, scene.setup
    buying = state.stage == agenda.PURCHASE
    match verb:
        case actions.TOKEN if buying:
            gear = cheapest(state, setup, for_sale(state, setup, state.side), argument)
            thing = f"{KINDS[argument]} (${price(state, setup, gear)})"
        case actions.TOKEN:
            thing = KINDS[argument]
        case actions.OTHER_COLOUR:
            thing = f"another {KINDS[state.kind]}"
        case actions.FRIEND | actions.ENEMY:
            operator = named_by(state, verb + argument)
            thing = name_of(scene, operator)
            if state.kind != NONE:
                thing += f"'s {KINDS[state.kind]}"
            if buying:
                thing += f" (${price(state, setup, offer_of(state, setup, operator.character))})"
        case actions.ABILITY if buying:
            return f"develop {ABILITIES[argument]} (${setup.ability_prices[argument]})"
        case actions.ABILITY:
            thing = ABILITIES[argument]
        case actions.CHARACTER:
            thing = scene.pack.characters[argument].name
        case _:
            return actions.ACTIONS.names[verb].replace("_", " ")
    return _DECISIONS[state.stage][1].format(thing)


def action_note(scene: OperatorsScene, verb: int, argument: int) -> str:
    state = scene.state
    match verb:
        case actions.PRESS_ON:
            ours, theirs = (
                knockout_odds(state, scene.setup, side) / CERTAIN
                for side in (state.side, other(state.side))
            )
            return f"{ours:.0%} to knock them out, and {theirs:.0%} to be knocked out, {_PLAINLY}"
        case actions.CHARACTER:
            return ", ".join(scene.pack.characters[argument].gear)
        case actions.ABILITY:
            return glosses.ABILITIES[argument]
        case actions.TOKEN if state.stage == agenda.AIM:
            return glosses.RUBBER_BULLET
        case actions.TOKEN:  # as the card and its fighter's abilities have it now
            owner = token_owner(state)
            value = kind_value(state, scene.setup, owner, argument)
            veteran = " (+1 in its own colour)" * bool(value and can(fighter(owner), VETERAN))
            return glosses.token(effect_of(owner, argument), value) + veteran
        case actions.PASS:
            return glosses.PASSES[state.stage]
        case _:
            return glosses.MOVES.get(verb, "")


def describe(scene: OperatorsScene, seat: int) -> str:
    state = scene.state
    lines = [headline(scene), *filter(None, [card_text(scene)])]
    for side, team in enumerate(state.teams):
        lines.append(team_title(scene, side))
        for place, operator in enumerate(members(team)):
            tracks = f"{operator.life} life, {operator.armor} armor, ${operator.money}"
            notes = [tracks if operator.life else "out", *ability_notes(scene, operator)]
            mark = ">" if place == team.place else " "
            lines.append(f" {mark} {name_of(scene, operator)}: {', '.join(notes)}")
            offers = (f"{KINDS[kind]} ${cost}" for kind, cost in board(scene, operator))
            lines.append(f"     board: {_listed(offers)}")
        counts = enumerate(team.kinds)
        lines.append(f"   bag: {_listed(f'{n} x {KINDS[kind]}' for kind, n in counts if n)}")
        lines += _row_lines(scene, team)
    return "\n".join([*lines, *filter(None, [pairs_text(scene)]), status(scene)])


def _listed(things: Iterable[str]) -> str:
    return ", ".join(things) or "empty"


def _row_lines(scene: OperatorsScene, team: Team) -> Iterator[str]:
    tokens, row = token_names(scene.pack), list(team.row)[: team.drawn]
    if earlier := Counter(tokens[drawn.token] for drawn in row[: team.earlier]):
        yield f"   earlier: {_listed(f'{n} x {token}' for token, n in earlier.items())}"
    if hand := row[team.earlier :]:
        notes = (tokens[d.token] + f" ({USES[d.use]})" * bool(d.use) for d in hand)
        yield f"   draw: {_listed(notes)}"


def members(team: Team) -> list[Operator]:
    return list(team.members)[: team.joined]


def board(scene: OperatorsScene, operator: Operator) -> list[tuple[int, int]]:
    """The kind and the price of each token still on a board."""
    state, setup, first = scene.state, scene.setup, BOARD_GEAR * int(operator.character)
    return [
        (gear_kind(setup, gear), price(state, setup, gear))
        for gear in range(first, first + BOARD_GEAR)
        if bits.has(state.boards, gear)
    ]


def ability_notes(scene: OperatorsScene, operator: Operator) -> Iterator[str]:
    """An ability shows its price until it is developed."""
    for ability, name in enumerate(ABILITIES):
        if can(operator, ability):
            yield name
        elif bits.has(operator.abilities, ability):
            yield f"{name} (${scene.setup.ability_prices[ability]})"


def headline(scene: OperatorsScene) -> str:
    state, mission = scene.state, _MISSIONS[scene.setup.mission]
    if state.stage <= agenda.DRAFT:
        return f"{mission}: the draft"
    if scene.setup.mission != SKIRMISH:
        mission += f", combat {state.combats + (state.victor == NONE)}"
    return f"{mission}, battle {state.battles + 1}, draw {state.draws}" if state.draws else mission


def pairs_text(scene: OperatorsScene) -> str:
    """In the order that they fight, from the current one. Two lone characters need no list."""
    state, size = scene.state, scene.setup.team_size
    if size == 1 or state.stage <= agenda.DRAFT:
        return ""
    order = ((state.pair + steps) % size for steps in range(size))
    pairs = (
        " v ".join(name_of(scene, team.members[team.paired[pair]]) for team in state.teams)
        for pair in order
        if state.teams[RED].paired[pair] != NONE
    )
    return f"Pairs: {', '.join(pairs)}"


def card_text(scene: OperatorsScene) -> str:
    if scene.state.card == NONE:
        return ""
    card = scene.pack.point_cards[scene.state.card]
    effects = [f"costs ${card.discount} less"] * bool(card.discount)
    effects += [f"has +{card.bonus} effect"] * bool(card.bonus)
    return f"Card {card.name}: each {card.token} {' and '.join(effects) or 'is unchanged'}"


def team_title(scene: OperatorsScene, side: int) -> str:
    state, setup, team = scene.state, scene.setup, scene.state.teams[side]
    notes = [TEAMS[side].capitalize()]
    if state.draws:
        notes.append("attacking" if side == state.attacker else "defending")
    if setup.mission != SKIRMISH:
        notes.append(f"combats won: {team.cards}")
    if setup.mission == HOSTAGE_RESCUE:
        notes.append(f"hostages: {team.hostages}")
    if team.flash_banged:
        notes.append("draws only one token next")
    if state.revived and any(can(operator, NANOTECHNOLOGY) for operator in members(team)):
        notes.append("Nanotechnology used")
    if team.stormed and state.stage == agenda.SCOUT:
        notes.append(f"Bullet storm drew the last {team.stormed}")
    if team.focused:
        notes.append("grenades focused")
    if state.stage == agenda.PRESS:
        notes.append(f"knockout {_PLAINLY}: {knockout_odds(state, setup, side) / CERTAIN:.0%}")
    return ", ".join(notes)


def status(scene: OperatorsScene) -> str:
    state = scene.state
    if state.to_move == OVER:
        return f"{TEAMS[state.winner].capitalize()} wins."
    question = _DECISIONS[state.stage][0]
    if state.kind != NONE:
        question += f" (which {KINDS[state.kind]}?)"
    elif state.stage == agenda.SPLIT:
        team = state.teams[state.side]
        spare = f"{team.tally.value[ARMOR]} armor, {team.tally.value[LIFE]} life"
        question += f" to {name_of(scene, team.members[state.partner])} ({spare} left)"
    elif state.stage in (agenda.PICK_ABILITY, agenda.PURCHASE):
        question += f" for {name_of(scene, fighter(state.teams[state.side]))}"
    return f"{scene.seats[state.to_move].name} to move: {question}"
