"""Each action's exact value, for each kind of decision.

A function returns the actions and, for each, the mover's win chance, or -inf if it is illegal.
"""

from collections.abc import Callable

import numpy as np

from ot_envs.engine.kernels import Ints
from ot_envs.games.hvt.data.pack import HAND, VARIABLES
from ot_envs.games.hvt.rules import actions
from ot_envs.games.hvt.rules.state import ATTACK, DEPLOYMENT, LINE_UP, TARGET, VARIABLE, VICTIM

from .decisions import Decisions
from .duel import Duel
from .matchups import Chances

Valued = tuple[Ints, Chances]  # both by game and choice


def _deploy(games: Decisions) -> Valued:
    moves, queries = games.deployments(), games.at_challenge()
    values = np.empty(moves.shape)
    for mission, cleared, rows in games.missions(games["cleared"]):
        values[rows] = mission.move_values(cleared, *queries[:, rows])
    return moves, values


def _attack(games: Decisions) -> Valued:
    moves, positions = games.attacks(), games.at_attack()
    values = np.empty(moves.shape)
    for mission, need, rows in games.missions(games.needs()):
        values[rows] = mission.fight_values(need).choices[tuple(positions[:, rows])]
    return moves, values


def _choose_target(games: Decisions) -> Valued:
    cards, targets = games.cards, games.cards.targets()
    values = np.empty((len(games), len(targets)))
    for _, team, rows in games.alike():
        values[rows] = [Duel.of(cards, cards.matchup(team, t)).opening().value for t in targets]
    return np.tile(actions.CHOOSE_TARGET + np.array(targets), (len(games), 1)), 1 - values


def _line_up(games: Decisions) -> Valued:
    order = np.where(games["places"], games["places"], HAND).argsort(kind="stable")  # laid first
    hands = np.take_along_axis(games.hands(), order, axis=1)
    values = np.full(hands.shape, np.inf)
    for mission, laid, rows in games.of_mode(Duel, games["lined_up"]):
        values[rows, laid:] = mission.card_values(hands[rows], laid)
    return actions.CHOOSE_CARD + order, 1 - values


def _choose_variable(games: Decisions) -> Valued:
    queries = np.stack([games.codes(), games["challenge"], games.deck_states()])
    values = np.empty((len(games), VARIABLES))
    for mission, cleared, rows in games.of_mode(Duel, games["cleared"]):
        values[rows] = mission.variable_values(cleared, *queries[:, rows])
    return np.tile(actions.CHOOSE_VARIABLE + np.arange(VARIABLES), (len(games), 1)), 1 - values


def _aim(games: Decisions) -> Valued:
    positions, values = games.at_counterattack(), np.empty(games.places.shape)
    for mission, need, rows in games.missions(games.needs()):
        values[rows] = mission.fight_values(need).victims[tuple(positions[:, rows])]
    return actions.COUNTERATTACK + games.places, 1 - values


BY_PHASE: dict[int, Callable[[Decisions], Valued]] = {
    DEPLOYMENT: _deploy,
    ATTACK: _attack,
    TARGET: _choose_target,
    LINE_UP: _line_up,
    VARIABLE: _choose_variable,
    VICTIM: _aim,
}
