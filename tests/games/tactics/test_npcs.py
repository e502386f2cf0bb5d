"""The NPCs' own resources, and how the Enemy AI uses them (§16, §20, §21, §28)."""

from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import GM, SOLO, Position, guarded, harm


def test_an_elite_arrives_with_one_specialization_and_a_hardened_one_with_two():
    p = Position(GM, "recovery")
    for kind in (catalog.GRUNT, catalog.ELITE, catalog.HARDENED):
        p.begin(stages.ARRIVAL, cell=board.cell_at(20, 2), kind=kind)
    assert [int(specs).bit_count() for specs in p.state.units["specs"][10:13]] == [0, 1, 2]


def test_an_elite_shields_the_hvt():
    p, me, hvt = guarded("HVT", name=SOLO)
    elite = p.add(1, "Elite Standard", (13, 11), reacted=False)
    p.activate(me).do("shoot_primary", hvt, dice=[5])
    assert (harm(hvt), harm(elite)) == ((0, 0), (1, 0))


def test_the_first_of_three_grunts_commands_the_others():
    p, me, first = guarded("Grunt", name=SOLO)
    others = [p.add(1, "Grunt", (12, 11 + i)) for i in range(2)]
    p.state.ready, me.ar = sum(1 << grunt.slot for grunt in (first, *others)), 0
    p.activate(first, dice=[]).activate(others[0], dice=[5 - p.house.command_bonus])
    assert harm(me) == (1, 0)


def test_a_lookout_raises_the_alarm_and_the_prone_stand_up():
    p, _, camera = guarded("Camera", name=SOLO)
    assert p.activate(camera, dice=[6]).mission.alarm
    p, _, guard = guarded("Elite Standard", 30, name=SOLO)
    guard.prone = True
    assert not p.activate(guard).unit(guard).prone


def test_a_wrecked_machine_fails_the_check_in():
    p, _, camera = guarded("Camera")
    p.mission.alert = catalog.TENSE
    p.begin(stages.OUT, camera.slot).begin(stages.END_PHASE, dice=[2, 1])
    assert p.mission.alert == catalog.ELEVATED


def test_a_blown_alert_sounds_the_alarm_and_ends_a_surveillance():
    for alert, result in ((catalog.ELEVATED, 0), (catalog.HOT, -1)):
        p, _, _ = guarded("Grunt", scenario="surveillance", name=SOLO)
        p.mission.alert = alert
        assert p.begin(stages.ALERT, cause=catalog.BODY).game.returns["squad"] == result


def test_at_a_blown_alert_the_way_out_is_unlikely_to_be_clear():
    for dice, over in (([6, 3, 2, 1], False), ([6, 4], True)):
        p = Position(GM, "recovery")
        p.mission.carrier, p.mission.alert = p.add(0, "Medic", (2, 30)).slot, catalog.BLOWN
        assert p.begin(stages.SCORE, dice=dice).game.is_over == over
