"""What wins each scenario (§25)."""

from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import Position, at, duel, guarded


def red_result(p):
    """After the End Phase: 1 or -1, or 0 for a draw or if play goes on."""
    return p.begin(stages.SCORE, dice=None).game.returns["red"]


def test_extraction_brings_the_vip_out_with_an_escorts_move():
    p = Position(scenario="extraction")
    me, vip = p.add(0, "Commando", (2, 24)), p.add(1, "Hostile Asset", (2, 23))
    p.mission.quarry = vip.slot
    assert not p.activate(me).allows("shoot_primary")
    assert at(p.copy().do("move", (2, 30)).unit(vip)) == (2, 23)
    assert red_result(p.copy()) == 0
    assert at(p.do("escort", (2, 30)).unit(vip)) == (2, 29)
    assert p.copy().begin(stages.WOUND, vip.slot, source=me.slot).game.returns["red"] == -1
    alone = p.copy()
    alone.unit(me).cell = board.cell_at(2, 33)
    assert (red_result(alone), red_result(p)) == (0, 1)


def test_recovery_secures_the_objective_and_carries_it_out():
    p = Position(scenario="recovery")
    me, mate = p.add(0, "Commando", (30, 5), mw=0), p.add(0, "Medic", (30, 6))
    assert not p.activate(mate).allows("interact_by_tact")
    assert p.activate(me).needs("interact_by_tact", works=lambda a: a.mission.carrier == 0) == 3
    p.do("interact_by_tact", dice=[3])
    me.cell = board.cell_at(2, 30)
    assert red_result(p.copy()) == 1
    p.begin(stages.OUT, me.slot, dice=[6, 6])
    mate.cell = board.cell_at(3, 30)
    assert p.activate(mate).allows("interact_by_opint")


def test_sabotage_by_charges_is_set_then_detonated_from_a_safe_distance():
    for kind, face in (("Commando", 4 + Position().house.untrained_demolition), ("Breacher", 4)):
        p = Position(scenario="sabotage")
        me, foe = p.add(0, kind, (30, 5)), p.add(1, "Medic", (30, 3))
        assert p.activate(me).needs("interact_by_tact", works=lambda a: a.mission.armed) == face
    assert not p.do("interact_by_tact", dice=[4]).allows("detonate")
    assert not p.copy().activate(foe).do("interact_by_opint", dice=[4]).mission.armed
    assert p.activate(me).do("move", (30, 8), "detonate").game.returns["red"] == 1


def test_sabotage_by_override_must_be_held():
    p = Position(scenario="sabotage")
    me = p.add(0, "Tech", (30, 5))
    helped = p.copy()
    helped.add(0, "Medic", (30, 6))
    assert helped.activate(me).needs("override_terminal", works=lambda a: a.mission.armed) == 3
    p.activate(me).do("override_terminal", dice=[4]).do((30, 5))
    assert red_result(p.copy()) == 1
    p.add(1, "Medic", (30, 3))
    assert red_result(p) == 0


def test_surveillance_needs_marks_a_full_round_in_the_zone_and_no_alarm():
    p = Position(scenario="surveillance")
    me = p.add(0, "Commando", (30, 5))
    unmarked = p.copy()
    assert [red_result(unmarked) for _ in range(3)] == [0, 0, 0]
    for i in range(p.setup.scenarios[catalog.SURVEILLANCE].marks):
        foe = p.add(1, "Medic", (10, 5 + i))
        p.activate(me).do("spot_weakness", foe, dice=[4])
    camera = p.add(1, "Camera", (20, 20))
    assert p.copy().activate(camera).do("raise_alarm", dice=[6]).game.returns["red"] == -1
    assert [red_result(p) for _ in range(2)] == [0, 1]


def at_the_limit(scenario):
    p, me, foe = duel(scenario=scenario)
    p.mission.turn = p.setup.scenarios[catalog.SCENARIOS.index(scenario)].rounds
    return p, me, foe


def test_an_objective_unmet_at_the_round_limit_loses():
    for attacker, result in ((0, -1), (1, 1)):
        p, _, _ = at_the_limit("recovery")
        p.mission.attacker = attacker
        assert red_result(p) == result


def test_a_firefight_goes_to_points_eliminated_then_to_the_zone():
    p, me, _ = at_the_limit("firefight")
    drawn = p.copy()
    assert (red_result(drawn), drawn.game.is_over) == (0, True)
    me.cell = board.cell_at(30, 5)
    assert red_result(p.copy()) == 1
    p.begin(stages.OUT, p.add(0, "Medic", (1, 1)).slot, dice=[6, 6])
    assert red_result(p) == -1


def test_a_squad_that_is_wiped_out_loses_at_once():
    p, me, _ = duel(scenario="recovery")
    assert p.begin(stages.OUT, me.slot).game.returns == {"red": -1, "blue": 1}


def test_against_npcs_a_firefight_needs_both_the_points_and_the_zone():
    for points, cell, result in ((40, (30, 5), 1), (0, (30, 5), -1), (40, (2, 10), -1)):
        p, me, _ = guarded("Grunt", scenario="firefight")
        p.mission.turn, p.mission.eliminated[0], me.cell = 30, points, board.cell_at(*cell)
        assert p.begin(stages.SCORE).game.returns["squad"] == result
