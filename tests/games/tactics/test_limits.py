"""Where abilities, reactions and statuses stop: who has them, what they cost and when they end."""

import pytest

from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import GM, SOLO, Position, duel


def test_forward_momentum_needs_both_actions_spent_on_attacks():
    p, me, foe = duel()
    p.activate(me).do("shoot_primary", foe, dice=[2]).do("end_activation")
    me.mw = 1
    assert p.activate(me).unit(me).actions == 1


def test_designated_marksman_helps_only_the_first_shot():
    p, me, foe = duel("Marksman + Designated Marksman")
    me.ratings[catalog.SHOOT] = 2
    p.lay("L", (11, 10)).activate(me).do("desperation_fire_primary", foe, dice=[2])
    assert p.needs(foe, works=lambda after: after.unit(foe).fw == 2) == 5


def test_heavy_weapons_counts_a_weapon_that_is_heavy():
    p, me, foe = duel("Commando + Heavy Weapons + Sniper Rifle", 20)
    assert p.activate(me).to_hit(foe) == 4  # +1, and -1 for Long range


@pytest.mark.parametrize(
    ("helper", "deed"),
    [
        ("Commando + Assault Leader", "lead_or_spot"),
        ("Marksman + Spotter", "lead_or_spot"),
        ("Medic + Battle Chemist", "inject_stim"),
    ],
)
def test_an_allys_help_lasts_for_one_shot(helper, deed):
    p, me, foe = duel()
    p.activate(p.add(0, helper, (3, 11))).do(deed, me)
    assert p.activate(me).to_hit(foe) == 3
    assert p.do("shoot_primary", foe, dice=[1]).activate(me).to_hit(foe) == 4


def test_steady_aim_is_for_one_shot_by_a_marksman_who_has_not_moved():
    p, me, foe = duel("Marksman")
    p.activate(me).do("steady_aim").activate(me).do("shoot_primary", foe, dice=[1])
    assert p.activate(me).to_hit(foe) == 4
    me.locked = True
    p.add(1, "Medic", (1, 10))
    assert p.activate(me).allows("steady_aim")
    assert not p.do("break_free", dice=[4]).do((4, 10)).allows("steady_aim")
    assert not p.activate(foe).allows("steady_aim")


def test_line_of_sight_discipline_is_the_marksmans_and_cheapens_one_overwatch():
    p, me, foe = duel("Commando + Battle Rifle", 19)
    assert p.activate(me).do("shoot_primary", foe, dice=[5]).question == "action"
    p, me, foe = duel("Marksman + Battle Rifle", 19)
    p.activate(me).do("shoot_primary", foe, dice=[5]).do("accept", "overwatch", "face_east")
    assert p.activate(me).do("overwatch", "face_east").is_idle


def test_shadow_discipline_needs_a_kill_from_stealth():
    p, me, foe = duel("Infiltrator", target="Grunt", name=GM, scenario="recovery")
    assert not p.activate(me).do("shoot_primary", foe, dice=[6]).is_hidden(me)


def test_close_cuts_takes_a_victim_of_stealth_as_unaware():
    p, me, foe = duel("Infiltrator + Close Cuts", 1)
    p.conceal(me)
    assert p.activate(me).fight_margin(foe) == 2 + 1


def test_hinge_point_and_structural_damage_both_help_against_a_wall():
    p, me, _ = duel("Breacher + Wall Breaker")
    me.ratings[catalog.FIGHT] = 6
    p.lay("#", (3, 10)).activate(me)
    assert p.needs("force", "face_east", works=lambda a: a.terrain((3, 10)) != board.WALL) == 3


def test_triage_is_only_for_a_patient_at_two_mortal_wounds():
    p, me, _ = duel("Medic")
    patient = p.add(0, "Commando", (2, 11), mw=1)
    p.activate(me).do("field_stabilize", patient, dice=[4])
    patient.mw = 1
    assert p.activate(patient).unit(patient).actions == 1


def test_only_a_tech_specialist_has_circuit_override():
    p, me, _ = duel("Infiltrator + Electronic Ghost")
    assert not p.lay("+", (3, 10)).activate(me).allows("override_door")


@pytest.mark.parametrize("reaction", [("duck_down",), ("take_cover", (12, 9))])
def test_ducking_and_taking_cover_cost_an_action_and_the_rounds_reaction(reaction):
    p, me, foe = duel(target="Commando")
    foe.reacted = False
    p.lay("L", (11, 9)).activate(me).do("shoot_primary", foe, *reaction, dice=[1])
    assert p.activate(me).do("shoot_primary", foe, dice=[1]).question == "action"
    assert p.activate(foe).unit(foe).actions == 1


def test_overwatch_ends_when_the_watcher_next_activates():
    p, me, foe = duel()
    p.activate(me).do("overwatch", "face_east").activate(me).do("end_activation")
    assert p.activate(foe).do("move", (11, 10)).question == "action"


def test_the_pinned_neither_charge_nor_move_after_acting():
    p, me, foe = duel(inches=4)
    assert p.activate(me).allows("fight")
    me.pinned = True
    assert not p.activate(me).allows("fight")
    assert not p.do("shoot_primary", foe, dice=[1]).allows("move")


def test_a_heavy_weapons_shot_rules_out_a_charge():
    p, me, foe = duel("Commando + Sniper Rifle", 25)
    p.add(1, "Medic", (2, 14))
    assert p.activate(me).allows("fight")
    assert not p.do("shoot_primary", foe, dice=[1]).allows("fight")


def test_the_sustaining_cannot_sprint():
    p, me, foe = duel()
    assert not p.activate(me).do("call_target", foe, dice=[4]).activate(me).allows("sprint")


def test_crossing_a_flashlights_cone_ends_stealth():
    p, me, foe = duel("Commando + Flashlight", visibility="dark")
    foe.cell = foe.seen_at = board.cell_at(3, 7)
    p.conceal(foe)
    p.lay("L", *((4, y) for y in range(6, 15))).activate(me).do("aim_flashlight", "face_east")
    assert p.is_hidden(foe)
    assert not p.activate(foe).do("move", (3, 12)).is_hidden(foe)


def test_a_frag_ends_stealth_and_raises_alert_but_smoke_does_neither():
    for item, loud in (("Frag Grenade", True), ("Smoke Grenade", False)):
        p, me, _ = duel(f"Commando + {item}", 20)
        p.conceal(me)
        p.activate(me).do(f"throw_{item.lower().replace(' ', '_')}", (8, 10), dice=[4])
        assert (p.is_hidden(me), p.mission.alert) == (not loud, loud)


def test_a_blast_takes_the_throwers_side_first_whatever_its_colour():
    for side, winner in ((0, "blue"), (1, "red")):
        p = Position()
        me = p.add(side, "Commando + Frag Grenade", (5, 5), mw=2)
        p.add(1 - side, "Medic", (7, 5), mw=2)
        p.activate(me).do("throw_frag_grenade", (6, 5), dice=[6])
        assert p.game.returns[winner] == 1


def test_a_sensor_array_or_reading_the_room_identifies_a_contact_through_a_wall():
    for gear, steps, dice, left in (
        ("Medkit", ("move", (3, 10)), [], 1),
        ("Sensor Array", ("move", (3, 10)), [6, 6], 0),
        ("Medkit", ("read_the_room",), [4, 6, 6], 0),
    ):
        p = Position(SOLO, "recovery").lay("#", (4, 10))
        p.mission.contacts[0] = board.cell_at(6, 10)
        p.activate(p.add(0, f"Commando + {gear}", (2, 10))).do(*steps, dice=dice)
        assert p.mission.contacts.astype(bool).sum() == left


def test_the_vip_does_not_give_its_rescuer_away():
    p = Position(scenario="extraction").lay("+", (2, 11))
    me = p.add(0, "Commando", (2, 10))
    p.mission.quarry = p.add(1, "Hostile Asset", (8, 10)).slot
    p.conceal(me)
    assert p.activate(me).do("force", "face_south", dice=[1]).is_hidden(me)
    assert p.do("move", (7, 10)).is_hidden(me)


def test_in_a_skirmish_only_the_attackers_gunfire_raises_alert():
    p, me, foe = duel(scenario="surveillance")
    assert p.activate(foe).do("shoot_primary", me, dice=[1]).mission.alert == 0
    assert p.activate(me).do("shoot_primary", foe, dice=[1]).mission.alert == 1
