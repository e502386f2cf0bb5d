"""The threat side: its profiles, Alert and the solo protocol (§16, §20, §21, §28)."""

import pytest

import ot_envs
from ot_envs.core.spec import NONE
from ot_envs.games.tactics import RULES
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import GM, SOLO, Position, at, guarded, harm
from tests.support import edited_pack, state_of


def test_the_npc_profiles():
    printed = {
        "Hostile Asset": (15, 5, 4, 0),
        "Grunt": (40, 5, 5, 0),
        "Elite Standard": (55, 4, 5, 1),
        "Elite Hardened": (85, 3, 5, 2),
    }
    for name, (points, rating, mobi, ar) in printed.items():
        unit = Position(GM).add(1, name, (1, 1))
        assert (unit.points, set(unit.ratings), unit.mobi, unit.ar) == (points, {rating}, mobi, ar)
    hvt = Position(GM).add(1, "HVT", (1, 1))
    assert (hvt.ratings[1:].tolist(), hvt.ar) == ([3, 3, 2, 3], 2)


@pytest.mark.parametrize(
    ("npc", "faces"),
    [
        ("Hostile Asset", [4]),
        ("Grunt", [4, 4]),
        ("Grunt", [6]),
        ("Elite Standard", [4, 4, 4, 4]),
        ("Elite Hardened", [4, 4, 4, 4]),
        ("Elite Standard", [6]),
    ],
)
def test_an_npc_goes_out_at_the_end_of_its_line(npc, faces):
    p, me, foe = guarded(npc)
    for face in faces:
        assert p.is_present(foe)
        p.activate(me).do("shoot_primary", foe, dice=[face])
    assert not p.is_present(foe)


def test_only_elites_and_the_hvt_react():
    for npc, reacts in (
        ("Hostile Asset", False),
        ("Grunt", False),
        ("Elite Standard", True),
        ("HVT", True),
    ):
        p, me, foe = guarded(npc)
        foe.reacted = False
        p.activate(me).do("shoot_primary", foe, dice=[] if reacts else [2])
        assert (p.game.to_move == "gm") == reacts


def test_a_hostile_asset_cannot_fight_and_raises_the_alarm_at_minus_two():
    p, _, asset = guarded("Hostile Asset", 1)
    assert p.activate(asset).legal == ["end_activation", "move", "sprint", "raise_alarm"]
    assert p.needs("raise_alarm", works=lambda after: after.mission.alert == 1) == 6


def grunts(count, name=GM):
    p, me, first = guarded("Grunt", name=name)
    group = [first, *(p.add(1, "Grunt", (12, 11 + i)) for i in range(count - 1))]
    p.state.ready = sum(1 << grunt.slot for grunt in group)
    return p, me, group


def test_grunts_activate_as_a_group_of_up_to_six():
    p = Position(GM, "recovery")
    p.add(0, "Medic", (2, 30))
    for kind in [catalog.ELITE] + [catalog.GRUNT] * 7:
        p.begin(stages.ARRIVAL, cell=board.cell_at(20, 2), kind=kind)
    p.begin(stages.ROUND, dice=[1, 2]).do("go_first", "friend_1", "end_activation")
    assert p.legal == [f"friend_{n}" for n in range(2, 7)]


def test_three_grunts_in_sight_take_one_from_the_next_shot():
    for count, face in ((2, 4), (3, 5)):
        p, me, group = grunts(count)
        assert p.activate(group[0]).activate(me).to_hit(group[0]) == face
    assert p.do("shoot_primary", group[0], dice=[2]).activate(me).to_hit(group[0]) == 4


def test_one_grunt_may_command_in_place_of_acting():
    p, me, group = grunts(3)
    me.ar = 0
    assert p.activate(group[0]).do("command").is_idle
    assert not p.activate(group[1]).allows("command")
    assert p.to_hit(me) == 5 - p.house.command_bonus < 5


def hunt(name=GM):
    p, me, hvt = guarded("HVT", name=name, scenario="elimination")
    p.mission.quarry = hvt.slot
    p.mission.charted[0] = hvt.cell
    return p, me, hvt


def test_a_cornered_hvt_gains_one_acts_first_and_can_escape():
    p, me, hvt = hunt()
    p.add(1, "Elite Standard", (30, 30))
    hvt.mw, me.ar = 1, 0
    assert p.activate(hvt).to_hit(me) == hvt.ratings[catalog.SHOOT]
    assert p.begin(stages.ROUND, dice=[1, 2]).do("go_first", "pass").state.task.unit == hvt.slot
    assert p.question == "action"
    p, _, hvt = hunt(SOLO)
    hvt.mw, hvt.cell = 1, board.cell_at(2, 25)
    assert p.activate(hvt).game.returns == {"squad": -1}


def test_a_cornered_hvt_escapes_by_moving_into_the_zone_and_not_by_standing_there():
    def escapes(start, *steps, mw=1):
        p, _, hvt = hunt()
        hvt.mw, hvt.cell = mw, board.cell_at(*start)
        return p.activate(hvt).do(*steps).game.is_over

    assert escapes((2, 26), "move", (2, 27))
    assert not escapes((2, 26), "move", (2, 27), mw=0)
    assert not escapes((2, 27), "move", (2, 27))
    assert not escapes((2, 27), "move", (2, 30))
    p, _, hvt = hunt(SOLO)
    hvt.mw, hvt.cell = 1, board.cell_at(2, 30)
    assert not p.activate(hvt).game.is_over


def test_a_cornered_hvt_that_is_pushed_into_the_zone_has_not_escaped():
    p, me, hvt = hunt()
    hvt.mw, hvt.cell = 1, board.cell_at(2, 26)
    p.begin(stages.DISCIPLINE, me.slot, target=hvt.slot).do("face_south")
    assert (at(hvt), p.game.is_over) == ((2, 28), False)


def test_an_hvt_at_two_mortal_wounds_makes_a_last_stand():
    p, me, hvt = hunt()
    hvt.mw, me.ar = 1, 0
    p.activate(me).do("shoot_primary", hvt, dice=[6])
    assert (p.game.to_move, hvt.actions) == ("gm", 1)
    p.do("shoot_primary", me, dice=[6])
    assert (harm(me), p.game.returns) == ((0, 1), {"squad": 1, "gm": -1})


def test_an_hvt_steadies_those_near_it():
    p, _, _ = hunt()
    elite = p.add(1, "Elite Standard", (13, 10))
    face = 4 - p.house.rally_bonus
    for roll, lost in ((face, 0), (face - 1, 1)):
        assert (
            p.begin(stages.WITNESS, waiting=1 << elite.slot, dice=[roll]).unit(elite).lost == lost
        )


@pytest.mark.parametrize(
    ("motivation", "holds_on", "surrenders"),
    [
        ("True Believer", 3, []),
        ("Professional", 4, ["alone"]),
        ("Paid", 4, ["alone", "wounded"]),
        ("Coerced", 5, ["alone", "wounded", "fresh"]),
    ],
)
def test_motivation_governs_morale_and_surrender(motivation, holds_on, surrenders):
    for plight in ("alone", "wounded", "fresh"):
        p, _, elite = guarded("Elite Standard")
        p.mission.motivation, elite.fw = catalog.MOTIVATIONS.index(motivation), plight == "wounded"
        if plight != "alone":
            p.add(1, "Turret", (30, 30))
        assert (
            not p.begin(stages.WITNESS, waiting=1 << elite.slot, dice=[holds_on]).unit(elite).lost
        )
        p.begin(stages.WITNESS, waiting=1 << elite.slot, dice=[holds_on - 1])
        assert p.is_present(elite) == (plight not in surrenders) == elite.lost


def test_zealots_never_check_guts():
    p, _, elite = guarded("Elite Standard")
    p.mission.motivation = catalog.MOTIVATIONS.index("Zealot")
    assert p.begin(stages.WITNESS, waiting=1 << elite.slot, dice=[]).is_idle


def test_unsuppressed_gunfire_raises_alert_once_a_round():
    for weapon, alert in (("Suppressed SMG", 0), ("SMG", 1)):
        p, me, foe = guarded("Grunt", shooter=f"Commando + {weapon}")
        for _ in range(2):
            assert p.activate(me).do("shoot_primary", foe, dice=[2]).mission.alert == alert
    p.begin(stages.ROUND, dice=[2, 1])
    assert p.activate(me).do("shoot_primary", foe, dice=[2]).mission.alert == 2


def quiet_kill():
    p, me, foe = guarded("Grunt", shooter="Commando + Suppressed SMG")
    return p.activate(me).do("shoot_primary", foe, dice=[6])


def test_a_body_raises_alert_when_it_is_first_seen():
    p = quiet_kill()
    guard = p.add(1, "Grunt", (14, 14))
    assert p.activate(guard).activate(guard).mission.alert == 1


def test_a_fallen_guard_is_missed_after_d6_rounds():
    p = quiet_kill().begin(stages.END_PHASE, dice=[2, 2, 1])
    assert [int(p.begin(stages.END_PHASE, dice=[2, 1]).mission.alert) for _ in range(3)] == [
        0,
        1,
        1,
    ]


def test_wounding_the_hvt_raises_alert_once():
    p, _, hvt = hunt()
    assert p.begin(stages.WOUND, hvt.slot).begin(stages.WOUND, hvt.slot).mission.alert == 1


def test_a_dead_radio_fails_the_check_in_from_tense_upwards():
    for before, after in ((0, 0), (1, 2)):
        p, me, _ = guarded("Grunt", 6, shooter="Tech + EMP Device")
        p.mission.alert = before
        p.activate(me).do("throw_emp_device", (8, 10), dice=[4])
        assert p.begin(stages.END_PHASE, dice=[2, 1]).mission.alert == after


def test_patrols_quicken_with_alert_and_everybody_wakes_at_elevated():
    p, _, guard = guarded("Grunt", 30)
    guard.unaware = True
    for turn, alert, moves in ((1, 0, False), (2, 0, True), (1, 1, True)):
        p.mission.turn, p.mission.alert = turn, alert
        assert p.activate(guard).allows("move") == moves
    assert not p.allows("move", (31, 10), "move")
    assert (
        p.begin(stages.ALERT, cause=catalog.BODY).activate(guard).allows("move", (31, 10), "move")
    )


def test_patrols_double_at_elevated_and_only_then():
    p, _, _ = guarded("Grunt", 30)
    for kind in ("Grunt", "Elite Standard"):
        p.add(1, kind, (20, 20 + len(kind)), patrols=True, post=0)
    patrols = []
    for _ in range(3):
        p.begin(stages.ALERT, cause=catalog.BODY)
        patrols.append(sorted(u.kind for u in p.state.units if p.is_present(u) and u.patrols))
    doubled = [catalog.GRUNT] * 2 + [catalog.ELITE] * 2
    assert patrols == [[catalog.GRUNT, catalog.ELITE], doubled, doubled]


def test_a_mission_that_starts_at_elevated_starts_with_its_patrols_doubled(tmp_path):
    for alert, patrols in ((1, 1), (2, 2)):
        pack = edited_pack(
            RULES, tmp_path, ('name = "recovery"', f'name = "recovery"\nalert = {alert}')
        )
        game = ot_envs.new_game(SOLO, seed=0, scenario="recovery", squad="fireteam", pack=pack)
        assert state_of(game).units["patrols"].sum() == patrols


def test_a_newcomer_does_not_finish_the_shot_of_a_machine_that_has_just_fallen():
    p, me, turret = guarded("Turret")
    p.add(1, "Grunt", (20, 20), patrols=True, post=0)
    me.reacted, p.mission.alert = False, catalog.TENSE
    p.activate(turret).do("shoot_primary", me).do("fire_primary", dice=[6])
    assert (p.mission.alert, p.state.present >> 10, p.is_idle) == (catalog.ELEVATED, 0b110, True)


def test_reinforcements_stage_at_elevated_and_arrive_in_each_threat_phase_from_hot():
    p, _, _ = guarded("Turret", 30)
    staged, hot, blown = p.setup.reinforcements
    arrivals = []
    for _ in range(4):
        before = int(p.state.present)
        p.begin(stages.ALERT, cause=catalog.BODY).begin(stages.ROUND, dice=[1, 2]).do(
            "go_first", "pass"
        )
        arrivals.append(
            [
                u.kind
                for u in p.state.units[10:]
                if p.state.present >> u.slot & 1 > before >> u.slot & 1
            ]
        )
    assert arrivals == [[], [], [staged, hot], [blown]]


def test_an_unaware_guard_notices_only_what_is_near():
    for beyond, unaware in ((0, False), (1, True)):
        p, _, guard = guarded("Grunt", Position().house.notice_range + beyond)
        guard.unaware = True
        assert p.activate(guard).allows("shoot_primary") != unaware


def test_the_ai_fights_if_engaged_else_shoots_else_advances_else_holds():
    p, me, guard = guarded("Grunt", 1, SOLO)
    assert harm(p.activate(guard, dice=[5, 1, 6] * 2).unit(me)) == (2, 0)
    p, me, guard = guarded("Grunt", 18, SOLO)
    assert (harm(p.activate(guard, dice=[6]).unit(me)), at(guard)) == ((1, 0), (15, 10))
    p, me, guard = guarded("Grunt", 30, SOLO)
    assert at(p.activate(guard).unit(guard)) == (22, 10)
    p, me, guard = guarded("Grunt", 30, SOLO)
    p.conceal(me)
    assert at(p.activate(guard).unit(guard)) == (32, 10)


def test_the_ai_goes_round_walls_to_the_last_known_position():
    p, me, guard = guarded("Grunt", 10, SOLO)
    p.conceal(me)
    p.lay("#", *((10, y) for y in range(14)))
    p.mission.trail = board.cell_at(8, 10)
    assert at(p.activate(guard).unit(guard))[0] < 10


def test_the_ai_targets_its_attacker_then_the_closest_the_most_wounded_and_the_furthest_in():
    def victim(second_at, fw=0, attacker=NONE):
        p = Position(SOLO, "recovery")
        squad = p.add(0, "Breacher", (10, 20)), p.add(0, "Breacher", second_at, fw=fw)
        p.activate(p.add(1, "Turret", (20, 20), attacker=attacker), dice=[6])
        return [harm(unit) for unit in squad] != [(1, 0), (fw, 0)]

    assert not victim((20, 31), fw=1)
    assert victim((20, 31), attacker=1)
    assert not victim((20, 30))
    assert victim((20, 30), fw=1)
    assert victim((20, 10))


def test_the_ai_reacts_when_it_is_targeted():
    p, me, elite = guarded("Elite Standard", name=SOLO)
    elite.reacted = False
    assert harm(p.copy().activate(me).do("shoot_primary", elite, dice=[6, 2]).unit(me)) == (0, 1)
    elite.pinned = True
    assert p.copy().activate(me).do("shoot_primary", elite, dice=[2]).unit(elite).prone
    p.lay("H", (11, 11)).activate(me).do("shoot_primary", elite, dice=[2])
    assert at(elite) == (12, 11)


def test_the_ai_searches_once_attacked_or_at_elevated():
    for attacker, alert, dice in ((NONE, 1, []), (0, 0, [2, 5]), (NONE, 2, [2, 5])):
        p, me, guard = guarded("Grunt", name=SOLO)
        p.conceal(me)
        guard.attacker, p.mission.alert = attacker, alert
        assert p.activate(guard, dice=dice).is_hidden(me) != bool(dice)


@pytest.mark.parametrize(
    ("alert", "dice", "found"),
    [(0, [1, 4], []), (0, [2, 1], ["Grunt"]), (1, [1], ["Elite Standard"]), (2, [6, 3], ["Grunt"])],
)
def test_the_oracle_says_what_a_contact_is_when_it_comes_into_sight(alert, dice, found):
    p = Position(SOLO, "recovery").lay("#", (3, 10))
    me = p.add(0, "Commando", (2, 10))
    p.mission.contacts[0], p.mission.alert = board.cell_at(20, 10), alert
    p.activate(me).do("move", (1, 10), "move", (1, 12), dice=dice)
    assert [catalog.KINDS[u.kind] for u in p.state.units[10:11] if p.state.present >> 10] == found


def test_the_event_table_is_rolled_after_the_first_round():
    effects = {
        "patrol": ([], lambda p: p.state.present >> 11),
        "fouling": ([], lambda p: p.state.units[0].stressed[0]),
        "lull": ([], lambda p: p.state.units[10].lost),
        "barrage": ([3], lambda p: p.state.units[0].lost),
    }
    table = next(s.events for s in Position().pack.scenarios if s.name == "extraction")
    for happening, (dice, holds) in effects.items():
        p, _, _ = guarded("Grunt", 30, SOLO, scenario="extraction")
        p.mission.quarry = p.add(0, "Hostile Asset", (30, 4)).slot
        assert not holds(p)
        assert holds(p.begin(stages.END_PHASE, dice=[table.index(happening) + 1, *dice, 2, 1]))
    p.mission.turn = 1
    assert p.begin(stages.END_PHASE, dice=[2, 1]).question == "priority"
