"""Deployment, Priority and the order of activations (§9, §25)."""

import ot_envs
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import GM, SKIRMISH, Position
from tests.support import legal_names, state_of


def activations(p, count):
    """The next few units to activate, with their actions. Each does nothing."""
    order = []
    while len(order) < count:
        if p.question == "activation":
            p.do(p.legal[0])
        unit = p.state.units[p.state.task.unit]
        order.append((int(unit.slot), int(unit.actions)))
        if len(order) < count:
            p.do("end_activation")
    return order


def pairs(name, foe):
    p = Position(name)
    for i in range(2):
        p.add(0, "Medic", (2 + i, 30))
        p.add(1, foe, (2 + i, 2))
    return p


def test_priority_ties_reroll_the_loser_is_hurried_and_a_skirmish_alternates():
    p = pairs(SKIRMISH, "Medic").begin(stages.ROUND, dice=[3, 3, 2, 5])
    assert p.game.to_move == "blue"
    assert activations(p.copy().do("go_first"), 4) == [(10, 2), (0, 1), (11, 2), (1, 2)]
    assert activations(p.do("go_last"), 4) == [(0, 1), (10, 2), (1, 2), (11, 2)]


def test_against_npcs_each_side_has_its_phase_and_conceding_swaps_them():
    p = pairs(GM, "Elite Standard").begin(stages.ROUND, dice=[5, 2])
    assert activations(p.copy().do("go_first"), 4) == [(0, 2), (1, 2), (10, 1), (11, 2)]
    assert activations(p.do("go_last"), 4) == [(10, 1), (11, 2), (0, 2), (1, 2)]


def test_the_high_roll_picks_a_zone_and_the_other_side_deploys_first_in_cover():
    game = ot_envs.new_game(SKIRMISH, scenario="firefight", squad="hammer", dice=[7, 2, 5])
    assert game.to_move == "blue"
    game.apply("zone_north")
    for seat, rows in [("red", range(30, 36))] * 2 + [("blue", range(6))] * 2:
        assert game.to_move == seat
        game.apply(game.legal_actions()[0])
        state = state_of(game)
        for name in map(game.action_name, game.legal_actions()[:-2]):
            x, y = (int(n) - 1 for n in name.removeprefix("at ").split("/"))
            assert y in rows
            assert board.in_cover(state.board, board.cell_at(x, y))
        game.apply("advance_directly")


def test_squads_are_built_unseen():
    views = []
    for kind in ("recruit_medic", "recruit_breacher"):
        game = ot_envs.new_game(SKIRMISH, seed=0)
        for step in (kind, "specialization_0", "pass", "take Sidearm", "pass") * 2:
            game.apply(step)
        game.apply("pass")
        views.append((game.observe()["observation"].tobytes(), game.describe(), game.log("blue")))
    assert game.to_move == "blue"
    assert views[0] == views[1]


def test_the_gm_assigns_the_motivation():
    game = ot_envs.new_game(GM, seed=0, squad="fireteam")
    assert (game.to_move, len(legal_names(game))) == ("gm", 5)
    game.apply("motivation_coerced")
    assert "The enemy's motivation: Coerced." in game.log()
