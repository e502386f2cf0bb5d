"""Signatures, specializations and doctrine bonuses (§5), and squads (§6, §8)."""

import pytest

import ot_envs
from ot_envs.games.tactics import RULES
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import GM, SKIRMISH, SOLO, Position, at, duel, harm
from tests.support import edited_pack, legal_names, refusal, state_of


def test_the_class_cards():
    printed = {
        "Commando": (100, [2, 2, 4, 5, 4], 6, 2),
        "Marksman": (110, [2, 5, 4, 4, 4], 5, 1),
        "Infiltrator": (100, [4, 4, 2, 4, 4], 7, 1),
        "Breacher": (110, [4, 2, 2, 5, 2], 6, 3),
        "Medic": (90, [5, 5, 4, 2, 2], 6, 1),
        "Tech": (100, [5, 5, 4, 2, 4], 5, 1),
    }
    for name, card in printed.items():
        unit = Position().add(0, name, (1, 1))
        assert (unit.points, unit.ratings.tolist(), unit.mobi, unit.ar) == card


def test_rapid_deployment_goes_before_or_after_everybody():
    for choice, order in (("go_first", [0, 10, 1]), ("go_last", [10, 1, 0])):
        p, _, _ = duel()
        p.add(0, "Medic", (2, 20))
        p.begin(stages.ROUND, dice=[1, 2]).do("go_first", choice)
        for slot in order[:-1]:
            assert p.state.task.unit == slot
            p.do("end_activation")
        assert p.state.task.unit == order[-1]


def test_forward_momentum_ignores_the_wound_penalty_after_two_attacks():
    for kind, actions in (("Commando", 2), ("Marksman", 1)):
        p, me, foe = duel(kind)
        p.activate(me).do("desperation_fire_primary", foe, dice=[2]).do(foe, dice=[2])
        me.mw = 1
        assert p.activate(me).unit(me).actions == actions
        assert p.do("end_activation").activate(me).unit(me).actions == 1


def test_breach_and_clear_helps_the_first_through_an_opening():
    p, me, foe = duel("Commando + Breach & Clear")
    p.lay("/", (3, 10)).activate(me)
    assert p.to_hit(foe) == 4
    assert p.do("move", (4, 10)).to_hit(foe) == 3
    assert p.activate(me).do("move", (3, 10)).to_hit(foe) == 4


def test_heavy_weapons_adds_one_with_an_lmg():
    for weapon, bonus in (("LMG", 1), ("SMG", 0)):
        p, me, foe = duel(f"Commando + Heavy Weapons + {weapon}")
        assert p.activate(me).to_hit(foe) == 4 - bonus
        near = p.add(1, "Medic", (2, 11))
        assert p.activate(me).fight_margin(near) == bonus


def test_assault_leader_lifts_an_adjacent_ally_for_the_round():
    p, me, foe = duel("Marksman")
    near = p.add(1, "Medic", (1, 10))
    p.activate(p.add(0, "Commando + Assault Leader", (3, 11))).do("lead_or_spot", me)
    assert (p.activate(me).to_hit(foe), p.fight_margin(near)) == (3, 1)
    assert p.begin(stages.ROUND, dice=[2, 1]).activate(me).unit(me).led == 0


def test_last_line_adds_one_once_at_a_mortal_wound():
    p, me, foe = duel("Commando + Last Line")
    assert p.activate(me).to_hit(foe) == 4
    me.mw = 1
    assert p.to_hit(foe) == 4
    assert p.do("shoot_primary", foe, dice=[1]).activate(me).to_hit(foe) == 5


def test_steady_aim_takes_both_actions_and_adds_two_unless_it_moves():
    p, me, foe = duel("Marksman")
    assert p.activate(me).do("steady_aim").is_idle
    assert p.activate(me).to_hit(foe) == 2
    assert p.do("move", (3, 10)).to_hit(foe) == 4


def test_line_of_sight_discipline_pushes_or_cheapens_overwatch():
    p, me, foe = duel("Marksman + Battle Rifle", 18)
    assert p.activate(me).do("shoot_primary", foe, dice=[5]).question == "action"
    p, me, foe = duel("Marksman + Battle Rifle", 19)
    p.activate(me).do("shoot_primary", foe, dice=[5])
    assert at(p.copy().do("face_south").unit(foe)) == (21, 12)
    assert not p.copy().do("face_south").allows("overwatch")
    assert harm(p.copy().lay("R", (21, 10)).do("face_south").unit(foe)) == (2, 0)
    assert p.do("accept").allows("overwatch")


def test_counter_sniper_adds_one_against_those_who_shot_last_round():
    p, me, foe = duel("Marksman + Counter-Sniper")
    p.activate(foe).do("shoot_primary", me, dice=[2])
    assert p.activate(me).to_hit(foe) == 4
    p.begin(stages.ROUND, dice=[2, 1])
    foe.reacted = True
    assert p.activate(me).to_hit(foe) == 3


def test_designated_marksman_ignores_a_level_of_cover():
    for cover, face in ((".", 4), ("L", 4), ("H", 5)):
        p, me, foe = duel("Marksman + Designated Marksman")
        assert p.lay(cover, (11, 10)).activate(me).to_hit(foe) == face


def test_spotter_adds_one_to_an_allys_next_shot_only():
    p, me, foe = duel()
    near = p.add(1, "Medic", (1, 10))
    p.activate(p.add(0, "Marksman + Spotter", (3, 11))).do("lead_or_spot", me)
    assert not p.allows("lead_or_spot")
    assert (p.activate(me).to_hit(foe), p.fight_margin(near)) == (3, 0)


def test_long_watch_covers_two_arcs():
    for spec, fires in (("Long Watch", True), ("Spotter", False)):
        p, me, foe = duel(f"Marksman + {spec}")
        p.activate(me).do("overwatch", "face_south").activate(foe).do("move", (12, 11))
        assert (p.question == "overwatch") == fires


def test_a_signal_booster_helps_a_field_read():
    p, me, foe = duel("Marksman + Signal Booster")
    face = p.activate(me).needs("spot_weakness", foe, works=lambda after: after.unit(foe).exposed)
    assert face == 4 - p.house.specialist_gear_bonus < 4


def test_ghost_re_enters_stealth_without_a_roll():
    for kind, dice in (("Infiltrator", []), ("Commando", [4])):
        p = Position().lay("L", (5, 5))
        me = p.add(0, kind, (5, 5), was_hidden=True)
        assert p.activate(me).do("hide", dice=dice).is_hidden(me)


def test_shadow_discipline_re_enters_stealth_on_a_kill():
    for kind, hidden in (("Infiltrator", True), ("Commando", False)):
        p, me, foe = duel(kind, target="Grunt", name=GM, scenario="recovery")
        p.conceal(me)
        assert p.activate(me).do("shoot_primary", foe, dice=[6]).is_hidden(me) == hidden


def test_close_cuts_adds_one_against_the_unaware():
    for unaware in (False, True):
        p, me, foe = duel("Infiltrator + Close Cuts", 1, "Elite Standard", GM)
        foe.unaware = unaware
        assert p.activate(me).fight_margin(foe) == unaware


def test_cat_walk_ignores_difficult_terrain():
    for spec, x in (("Cat Walk", 9), ("Close Cuts", 5)):
        p, me, _ = duel(f"Infiltrator + {spec}")
        p.lay("D", *((x, y) for x in range(11) for y in range(3, 18))).activate(me)
        assert [p.allows("move", (x, 10 + y)) for y in (0, 2)] == [True, False]


def test_electronic_ghost_adds_one_to_a_hack():
    p = Position(scenario="recovery")
    me = p.add(0, "Infiltrator + Electronic Ghost", (30, 5))
    p.activate(me)
    ways = ("interact_by_opint", "interact_by_tact")
    assert [p.needs(way, works=lambda after: after.mission.carrier == 0) for way in ways] == [3, 4]


def test_ex_filtration_ignores_pursuit():
    for spec, dice, over in (
        ("Cat Walk", [3, 2, 1], False),
        ("Cat Walk", [4], True),
        ("Ex-Filtration", [3], True),
    ):
        p = Position(GM, "recovery")
        p.mission.carrier, p.mission.alert = (
            p.add(0, f"Infiltrator + {spec}", (2, 30)).slot,
            catalog.HOT,
        )
        assert p.begin(stages.SCORE, dice=dice).game.is_over == over


def test_structural_damage_and_breaching_tools_help_force_a_door():
    for text, face in (("Commando", 4), ("Breacher", 3), ("Breacher + Breaching Tools", 2)):
        p, me, _ = duel(text)
        p.lay("+", (3, 10)).activate(me)
        assert (
            p.needs("force", "face_east", works=lambda a: a.terrain((3, 10)) != board.DOOR) == face
        )


def test_hinge_point_adds_two_near_a_structure():
    for kind, y, margin in (("Breacher", 13, 2), ("Breacher", 14, 0), ("Commando", 13, 0)):
        p, me, foe = duel(kind, 1)
        assert p.lay("#", (2, y)).activate(me).fight_margin(foe) == margin


def test_wall_breaker_opens_two_inches_and_door_kicker_goes_through():
    p, me, foe = duel("Breacher + Door Kicker")
    breaker = p.add(0, "Breacher + Wall Breaker", (2, 11))
    assert not p.lay("#", *((3, y) for y in range(20))).activate(me).allows("force")
    p.activate(breaker).do("force", "face_east", dice=[2])
    assert [p.allows((3, y)) for y in range(9, 14)] == [False, True, False, True, False]
    p.do((3, 10))
    assert [y for y in range(20) if p.terrain((3, y)) != board.WALL] == [10, 11]
    assert p.activate(me).do("move", (4, 10)).to_hit(foe) == 3
    p, me, foe = duel("Breacher + Door Kicker")
    assert p.lay("/", (3, 10)).activate(me).do("move", (4, 10)).to_hit(foe) == 4


def test_overwatch_fire_triggers_on_crossing_an_opening():
    p, me, foe = duel("Breacher + Overwatch Fire")
    p.lay("/", (9, 10)).activate(me).do("watch_breaches").activate(foe).do("move", (7, 10))
    assert (p.question, at(foe)) == ("overwatch", (9, 10))
    assert not p.activate(foe).allows("watch_breaches")


def test_armored_hull_adds_armor_next_to_cover():
    p, me, foe = duel(target="Breacher + Armored Hull")
    assert p.activate(me).to_hit(foe) == 4
    assert p.lay("L", (13, 10)).to_hit(foe) == 5


def ward(text, mw=1, **options):
    p = Position(**options)
    return p, p.add(0, text, (5, 5)), p.add(0, "Commando", (6, 6), mw=mw)


@pytest.mark.parametrize(
    ("text", "face"),
    [
        ("Medic", 4),
        ("Medic + Trauma Surgeon", 3),
        ("Medic + Pharmacology Kit", 3),
        ("Marksman + Medkit", 5),
    ],
)
def test_field_stabilize_removes_a_mortal_wound(text, face):
    p, me, patient = ward(text)
    assert (
        p.activate(me).needs("field_stabilize", patient, works=lambda a: not a.unit(patient).mw)
        == face
    )


def test_field_stabilize_needs_a_kit_and_an_adjacent_ally_with_a_mortal_wound():
    for text, mw in (("Marksman", 1), ("Medic", 0)):
        p, me, _ = ward(text, mw)
        me.mw = 1
        p.add(0, "Commando", (7, 5), mw=1)
        assert not p.activate(me).allows("field_stabilize")


def test_triage_gives_a_failing_patient_two_actions():
    for text, actions in (("Medic", 2), ("Marksman + Medkit", 1)):
        p, me, patient = ward(text, 2)
        p.activate(me).do("field_stabilize", patient, dice=[5])
        assert p.activate(patient).unit(patient).actions == actions


def test_battle_chemist_stims_each_ally_once():
    p, me, foe = duel()
    p.activate(p.add(0, "Medic + Battle Chemist", (2, 11))).do("inject_stim", me)
    assert not p.allows("inject_stim")
    assert p.activate(me).to_hit(foe) == 3


def test_calm_under_fire_shrugs_off_one_pin_of_the_medics_choice():
    p, me, foe = duel("Commando + LMG", target="Medic + Calm Under Fire")
    p.activate(me).do("shoot_primary", foe, dice=[4])
    saved = p.copy().do("pass").unit(foe)
    assert (saved.pinned, saved.spec_spent) == (True, 0)
    assert not p.do("accept").unit(foe).pinned
    assert p.activate(me).do("shoot_primary", foe, dice=[4]).unit(foe).pinned


def test_preserve_life_spends_pressure_to_keep_an_ally_in_action():
    p, me, patient = ward("Medic + Preserve Life", 2)
    assert not p.copy().begin(stages.WOUND, patient.slot, dice=[6, 6]).is_present(patient)
    me.pressure = 1
    p.begin(stages.WOUND, patient.slot)
    assert not p.copy().do("pass", dice=[6, 6]).is_present(patient)
    assert (harm(p.do("accept").unit(patient)), me.pressure) == ((0, 1), 0)
    assert "R0 spends Pressure to keep R1 in action." in p.game.log()


def test_circuit_override_opens_a_door_and_clean_break_moves_three_inches():
    for text, face in (("Tech", 4), ("Tech + Hardened Tablet", 3)):
        p, me, _ = duel(text)
        p.lay("+", (3, 10)).activate(me)
        assert p.needs("override_door", "door_0", works=lambda a: a.question == "free move") == face
    p.do("override_door", "door_0", dice=[4])
    assert not p.allows((6, 10))
    assert (at(p.do((5, 10)).unit(me)), me.actions) == ((5, 10), 1)


def test_netrunner_overrides_a_machine_within_twelve_inches():
    for spec, inches, able in (
        ("Netrunner", 12, True),
        ("Netrunner", 13, False),
        ("EMP Discipline", 2, False),
        ("EMP Discipline", 1, True),
    ):
        p, me, turret = duel(f"Tech + {spec}", inches, "Turret", GM, scenario="recovery")
        assert p.activate(me).allows("override_machine") == able
    assert not p.do("override_machine", turret, dice=[4]).is_present(turret)


def test_a_drone_takes_one_action_after_its_operator():
    p, me, _ = duel("Tech + Drone Operator")
    p.activate(me).do("deploy_drone")
    assert [p.allows((x, 10)) for x in range(5)] == [False, True, False, True, False]
    assert not p.do((3, 11)).allows("deploy_drone")
    drone = p.state.units[p.do("end_activation").state.task.unit]
    assert (drone.kind, drone.actions, p.game.to_move) == (catalog.DRONE, 1, "red")
    assert at(drone) == (3, 11)
    assert not p.begin(stages.ROUND, dice=[2, 1]).state.ready >> drone.slot & 1


def test_counter_intelligence_cancels_one_alert_tick():
    p, me, foe = duel("Tech + Counter-Intelligence", name=GM, target="Elite Standard")
    p.activate(me).do("shoot_primary", foe, dice=[2])
    assert p.copy().do("pass").mission.alert == 1
    assert p.do("accept").mission.alert == 0
    assert p.begin(stages.ALERT, cause=catalog.BODY).mission.alert == 1


def test_an_emp_stops_machines_and_gear_and_emp_discipline_doubles_it():
    for spec, reached in (("Netrunner", False), ("EMP Discipline", True)):
        p, me, near = duel(f"Tech + EMP Device + {spec}", 9, "Camera", GM, scenario="recovery")
        far = p.add(1, "Turret", (14, 10))
        friend = p.add(0, "Medic + Night Vision Goggles + Medkit", (8, 11))
        p.activate(me).do("throw_emp_device", (8, 10), dice=[6])
        assert (p.is_present(near), p.is_present(far)) == (False, not reached)
        assert (friend.carried, harm(friend)) == (1 << catalog.MEDKIT, (0, 0))


def test_strained_supply_allows_one_grenade_and_one_treatment():
    for supply, again in (("operational", True), ("strained", False)):
        p, me, patient = ward("Medic + Frag Grenade + Smoke Grenade", supply=supply)
        assert (
            p.activate(me).do("field_stabilize", patient, dice=[2]).allows("field_stabilize")
            == again
        )
        assert (
            p.activate(me).do("throw_smoke_grenade", (5, 1), dice=[4]).allows("throw_frag_grenade")
            == again
        )


def test_critical_supply_leaves_no_consumables_and_a_kit_must_be_improvised():
    game = ot_envs.new_game(
        SOLO, seed=0, supply="critical", squad="medic + medkit + frag + flashlight"
    )
    assert state_of(game).units[0].carried == 1 << catalog.FLASHLIGHT
    p, me, _ = ward("Medic", supply="critical")
    assert not p.activate(me).allows("field_stabilize")
    assert p.needs("improvise_kit", works=lambda after: after.allows("field_stabilize")) == 4


def build(game, *steps):
    for step in steps:
        game.apply(step)
    return game


def test_an_operator_costs_its_class_weapons_and_the_armor_upgrade():
    game = ot_envs.new_game(SOLO, seed=0)
    build(game, "recruit_marksman", "Spotter", "take Sniper Rifle", "take Suppressed Pistol")
    build(game, "wear Heavy Plate", "take_frag_grenade", "take_smoke_grenade", "take_medkit")
    unit = state_of(game).units[0]
    assert state_of(game).funds[0] == 400 - 110 - 40 - 20 - (50 - 15) - 35 - 25
    assert (unit.ar, unit.mobi) == (3, 4)


def test_four_gear_slots_of_which_plating_takes_two():
    game = build(
        ot_envs.new_game(SOLO, seed=0), "recruit_medic", "Trauma Surgeon", "pass", "take Sidearm"
    )
    assert "take_hardened_tablet" not in legal_names(game)
    build(game, "take_reinforced_armor_plating", "take_medkit")
    assert "take_medkit" not in legal_names(game)
    build(game, "take_flashlight")
    assert "take_sensor_array" not in legal_names(game)
    assert {"take_frag_grenade", "take_melee_weapon"} <= set(legal_names(game))


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        (SOLO, {"squad": ["commando"] * 3}, "400 points"),
        (SKIRMISH, {"squad": "commando"}, "2 to 6 operators"),
        (SOLO, {"budget": "standard", "squad": "commando,breacher,medic"}, "every role"),
        (SOLO, {"budget": "advanced", "squad": ["medic"] * 4}, "at most 3 of a class"),
        (SOLO, {"squad": "medic + LMG + SMG"}, "one primary"),
        (SOLO, {"squad": "medic + Netrunner"}, "Trauma Surgeon"),
        (SOLO, {"squad": "medic + Hardened Tablet"}, "Hardened Tablet breaks"),
        (SOLO, {"squad": "firetaem"}, "did you mean 'fireteam'"),
    ],
)
def test_a_squad_list_keeps_to_its_format(name, options, cause):
    with refusal(cause):
        ot_envs.new_game(name, **options)


def test_every_preset_is_legal_in_some_format():
    for preset in Position().pack.presets:
        budget = "advanced" if len(preset.operators) > 3 else "skirmish"
        game = ot_envs.new_game(SOLO, seed=0, squad=preset.name, budget=budget)
        assert int(state_of(game).operators).bit_count() == len(preset.operators)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name = "Grunt"', 'name = "Turret"', "appears twice"),
        ('weapons = ["SMG"]', 'weapons = ["Sling"]', "unknown weapon 'Sling'"),
        ("\nguards = [", "\nguards = [" + '"Grunt", ' * 9, "the limit is 9"),
        ('bands = ["short"]', 'bands = ["near"]', "unknown band 'near'"),
    ],
)
def test_a_bad_pack_is_refused(tmp_path, old, new, cause):
    with refusal(cause):
        ot_envs.new_game(SOLO, pack=edited_pack(RULES, tmp_path, (old, new)))
