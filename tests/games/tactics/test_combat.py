"""Shooting, reactions, melee, grenades and wounds (§2, §7, §10 to §13, §17 to §19, §22, §23)."""

from fractions import Fraction
from itertools import product

import pytest

from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from tests.games.tactics.positions import GM, Position, at, duel, harm
from tests.support import feature, state_of

BANDS = {6: ("SMG", 0), 7: ("SMG", 0), 18: ("SMG", 0), 19: ("Sniper Rifle", -1)}
BANDS |= {30: ("Sniper Rifle", -1), 31: ("Sniper Rifle", -2)}


@pytest.mark.many_games
@pytest.mark.parametrize("inches", BANDS)
def test_hit_and_wound_chances_match_the_arithmetic(inches):
    weapon, range_modifier = BANDS[inches]
    for rating, ar, (cover, symbol) in product((2, 3, 4, 5), range(5), enumerate(".LH")):
        p, me, foe = duel(f"Commando + {weapon}", inches)
        me.ratings[catalog.SHOOT], foe.ar = rating, ar
        p.lay(symbol, (1 + inches, 10)).activate(me).do("shoot_primary")
        threshold = rating + ar
        flesh = sum(face - cover + range_modifier >= threshold for face in (2, 3, 4, 5))
        expected = {(1, 0): flesh, (0, 1): 1} if threshold <= 6 else {(1, 0): 1, (0, 1): 0}
        assert feature(p.game, "foes[0].hits[primary]") == sum(expected.values())
        outcomes = p.game.outcomes("foe_0")
        for wounds, faces in expected.items():
            chance = sum(c for c, after in outcomes if harm(state_of(after).units[10]) == wounds)
            assert chance == pytest.approx(float(Fraction(faces, 6)))


def test_no_bonus_helps_above_six_and_a_natural_one_always_misses():
    p, me, foe = duel()
    me.aimed = me.assisted = me.spotted_for = True
    assert p.activate(me).to_hit(foe) == 2
    foe.ar = 3
    assert p.to_hit(foe) == 6


@pytest.mark.parametrize(
    ("mine", "theirs", "face"),
    [
        ({}, {}, 4),
        ({}, {"prone": True}, 5),
        ({"fw": 2}, {}, 4),
        ({"fw": 3}, {}, 5),
        ({"mw": 1, "fw": 3}, {}, 5),
        ({"mw": 2}, {}, 6),
        ({"pinned": True}, {}, 5),
        ({}, {"ar": 1, "pinned": True}, 4),
    ],
)
def test_statuses_and_wounds_modify_a_shot(mine, theirs, face):
    p, me, foe = duel()
    p.activate(me)
    for unit, fields in ((me, mine), (foe, theirs)):
        for name, value in fields.items():
            setattr(unit, name, value)
    assert p.to_hit(foe) == face


def test_elevation_helps_from_above_and_sees_over_light_cover_only():
    for where, cover, face in [
        ((2, 10), ".", 3),
        ((2, 10), "L", 3),
        ((2, 10), "H", 5),
        ((12, 10), ".", 5),
    ]:
        p, me, foe = duel()
        assert p.lay("P", where).lay(cover, (11, 10)).activate(me).to_hit(foe) == face


def test_cover_counts_only_on_the_line_and_next_to_the_target():
    for cell, face in [((12, 10), 5), ((11, 10), 5), ((10, 10), 4), ((11, 9), 4), ((13, 10), 4)]:
        p, me, foe = duel()
        assert p.lay("L", cell).activate(me).to_hit(foe) == face


def test_shooting_into_a_fight_costs_two():
    p, me, foe = duel()
    me.ratings[catalog.SHOOT] = 2
    p.add(0, "Breacher", (13, 10))
    assert p.activate(me).to_hit(foe) == 4


@pytest.mark.parametrize(
    ("weapon", "nearest", "farthest"),
    [
        ("Sidearm", 1, 6),
        ("Suppressed Pistol", 1, 6),
        ("Shotgun", 1, 6),
        ("SMG", 1, 18),
        ("Suppressed SMG", 1, 18),
        ("Assault Rifle", 7, 18),
        ("Battle Rifle", 7, 30),
        ("LMG", 7, 18),
        ("Sniper Rifle", 19, 33),
    ],
)
def test_a_weapon_fires_only_in_its_bands(weapon, nearest, farthest):
    action = "shoot_sidearm" if weapon in ("Sidearm", "Suppressed Pistol") else "shoot_primary"
    for inches in (1, 6, 7, 18, 19, 30, 31, 33):
        p, me, _ = duel(f"Commando + {weapon}", inches)
        assert p.activate(me).allows(action) == (nearest <= inches <= farthest)


def test_walls_block_a_shot_and_an_activation_has_only_one():
    p, me, foe = duel()
    assert not p.copy().lay("#", (7, 10)).activate(me).allows("shoot_primary")
    p.activate(me).do("shoot_primary", foe, dice=[2])
    assert me.actions == 1
    assert not p.allows("shoot_primary")


def test_heavy_weapons_do_not_mix_with_moving():
    p, me, foe = duel("Commando + Sniper Rifle", 25)
    p.activate(me)
    assert not p.allows("move", (3, 10), "shoot_primary")
    assert not p.do("shoot_primary", foe, dice=[2]).allows("move")


def test_suppressive_hits_pin_until_the_end_of_the_next_activation():
    p, me, foe = duel("Commando + LMG")
    assert not p.activate(me).copy().do("shoot_primary", foe, dice=[3]).unit(foe).pinned
    p.do("shoot_primary", foe, dice=[4]).activate(foe)
    assert foe.pinned
    assert not p.allows("sprint")
    p.do("move", (13, 10))
    assert p.is_idle
    assert not foe.pinned
    p.activate(me).do("shoot_primary", foe, dice=[4])
    assert not foe.pinned  # only once in a round


def test_scatter_catches_bystanders_after_an_armor_check():
    p, me, foe = duel("Commando + Shotgun", 5)
    friend, near = p.add(0, "Medic", (7, 13), ar=1), p.add(1, "Medic", (10, 10), ar=3)
    far = p.add(1, "Medic", (11, 10))
    p.activate(me).do("shoot_primary", foe, dice=[4, 2, 3])
    assert [harm(u) for u in (foe, friend, near, far)] == [(1, 0), (1, 0), (0, 0), (0, 0)]


def test_desperation_fire_is_a_shot_and_one_at_minus_two_that_can_jam():
    p, me, foe = duel()
    me.ratings[catalog.SHOOT] = 2
    p.activate(me).do("desperation_fire_primary", foe, dice=[2])
    assert harm(foe) == (1, 0)
    assert p.needs(foe, works=lambda after: after.unit(foe).fw == 2) == 4
    p.do(foe, dice=[1]).activate(me)
    assert not p.allows("shoot_primary")
    assert p.do("clear_jam_primary").allows("shoot_primary")


def test_only_a_rapid_weapon_may_switch_targets_for_the_second_shot():
    for weapon, switches in (("SMG", True), ("Assault Rifle", False)):
        p, me, foe = duel(f"Commando + {weapon}")
        other = p.add(1, "Medic", (12, 15))
        assert (
            p.activate(me).do("desperation_fire_primary", foe, dice=[2]).allows(other) == switches
        )


def test_a_stressed_weapon_jams_on_a_one_and_is_clean_once_cleared():
    p, me, foe = duel()
    assert not p.activate(me).do("shoot_primary", foe, dice=[1]).unit(me).jammed[0]
    me.stressed[0] = True
    p.activate(me).do("shoot_primary", foe, dice=[1])
    assert p.needs("clear_jam_primary", works=lambda after: not after.unit(me).jammed[0]) == 4
    p.do("clear_jam_primary", dice=[4])
    assert not me.stressed[0]


def test_edge_rerolls_once_and_the_new_result_stands():
    p, me, foe = duel()
    me.edge = 1
    p.activate(me)
    assert p.copy().do("shoot_primary", foe, dice=[6]).question == "action"
    p.do("shoot_primary", foe, dice=[5])
    assert harm(p.copy().do("pass").unit(foe)) == (1, 0)
    p.do("accept", dice=[2])
    assert (harm(foe), me.edge, p.question) == ((0, 0), 0, "action")


def under_fire(inches=10):
    p, me, foe = duel(inches=inches, target="Commando")
    foe.reacted = False
    return p, me, foe


def test_return_fire_comes_first_and_costs_an_action_once_a_round():
    p, me, foe = under_fire()
    me.fw = 2
    p.activate(me).do("shoot_primary", foe)
    assert p.game.to_move == "blue"
    p.do("fire_primary", dice=[4, 4])  # the third wound takes 1 from the triggering shot
    assert (harm(me), harm(foe)) == ((3, 0), (0, 0))
    assert p.activate(me, dice=[6]).do("shoot_primary", foe, dice=[2]).question == "action"
    assert p.activate(foe).unit(foe).actions == 1


def test_the_pinned_cannot_return_fire():
    p, me, foe = under_fire()
    foe.pinned = True
    assert p.activate(me).do("shoot_primary", foe).legal == ["pass", "duck_down"]


def test_take_cover_goes_to_the_nearest_cover_before_the_shot():
    p, me, foe = under_fire()
    assert not p.copy().activate(me).allows("shoot_primary", foe, "take_cover")
    p.lay("L", (11, 8), (11, 13)).activate(me).do("shoot_primary", foe, "take_cover")
    assert [p.allows(cell) for cell in ((12, 8), (12, 13), (12, 10))] == [True, False, False]
    assert p.needs((12, 8), works=lambda after: after.unit(foe).fw) == 5


def test_a_shot_is_lost_if_its_target_takes_cover_out_of_sight():
    p, me, foe = under_fire()
    p.lay("#", (11, 9)).activate(me).do("shoot_primary", foe, "take_cover", (12, 9))
    assert (harm(foe), me.actions) == ((0, 0), 1)


def test_duck_down_goes_prone_until_standing_up():
    p, me, foe = under_fire()
    p.activate(me).do("shoot_primary", foe)
    assert p.needs("duck_down", works=lambda after: after.unit(foe).fw) == 5
    p.do("duck_down", dice=[2])
    foe.lost = 0
    p.add(0, "Medic", (13, 10))
    p.activate(foe)
    assert [p.allows(action) for action in ("sprint", "fight")] == [False, False]
    assert [p.allows("move", (12, y)) for y in (13, 14)] == [True, False]
    assert p.do("stand_up").allows("fight")


def test_body_shield_takes_the_shot_with_its_own_armor():
    p, me, foe = duel()
    guard, distant = (
        p.add(1, "Medic", (13, 11), reacted=False),
        p.add(1, "Medic", (14, 10), reacted=False),
    )
    p.activate(me).do("shoot_primary", foe)
    assert not p.allows(distant)
    assert p.needs(guard, works=lambda after: after.unit(guard).fw) == 5
    p.do(guard, dice=[5])
    assert (harm(foe), guard.lost) == ((0, 0), 1)


def test_overwatch_fires_once_at_a_foe_who_enters_the_arc():
    p, me, foe = duel()
    foe.cell = foe.seen_at = foe.cell + 12 * 38  # (12, 22), just south of the eastern arc
    p.activate(me).do("overwatch", "face_east")
    assert p.is_idle
    p.activate(foe).do("move", (12, 17))
    assert (p.question, p.game.to_move, at(foe)) == ("overwatch", "red", (12, 20))
    assert at(p.copy().do("pass", (12, 17)).unit(foe)) == (12, 17)
    p.do("fire_primary", dice=[4])
    assert harm(foe) == (1, 0)
    assert [p.allows((12, y)) for y in (16, 15)] == [True, False]
    assert p.do((12, 16)).question == "action"


def test_a_fight_goes_to_the_higher_total_and_ties_to_the_attacker():
    for mine, theirs, margin in [
        ("Commando", "Medic", 0),
        ("Medic", "Commando", 0),
        ("Medic + Melee Weapon", "Medic", 1),
        ("Medic", "Medic + Melee Weapon", -1),
    ]:
        p, me, foe = duel(mine, 1, theirs)
        assert p.activate(me).fight_margin(foe) == margin
    p, me, foe = duel(inches=1)
    me.mw = 1
    assert p.activate(me).fight_margin(foe) == -1


@pytest.mark.parametrize(
    ("ar", "dice", "wounds"),
    [
        (2, [5, 1, 3], (1, 0)),
        (2, [5, 1, 2], (0, 0)),
        (2, [6, 6, 3], (0, 1)),
        (0, [2, 1, 1], (1, 0)),
        (1, [2, 1, 1], (0, 0)),
        (6, [2, 1, 6], (1, 0)),
    ],
)
def test_the_loser_of_a_fight_makes_an_armor_check(ar, dice, wounds):
    p, me, foe = duel(inches=1)
    foe.ar = ar
    assert harm(p.activate(me).do("fight", foe, dice=dice).unit(foe)) == wounds


def test_a_fight_includes_a_move_into_contact():
    assert not (far := duel(inches=8))[0].activate(far[1]).allows("fight")
    p, me, foe = duel(inches=7)
    p.activate(me).do("fight", foe)
    assert not p.allows((7, 10))
    p.do((8, 10), dice=[2, 6, 3])
    assert (at(me), harm(me), me.actions) == ((8, 10), (0, 1), 1)


def test_the_loser_is_held_until_it_breaks_free():
    p, me, foe = duel(inches=1)
    p.activate(me).do("fight", foe, dice=[3, 1, 1]).activate(foe)
    assert not p.allows("move")
    failed = p.copy().do("break_free", dice=[3])
    assert (harm(failed.unit(foe)), failed.allows("break_free")) == ((2, 0), False)
    p.do("break_free", dice=[4])
    assert not p.allows((7, 10))
    assert p.do((6, 10)).allows("sprint")


def frag():
    p, me, foe = duel("Commando + Frag Grenade", 6)
    return p.activate(me), me, foe


def test_a_frag_wounds_all_within_three_inches_whatever_their_cover():
    p, me, foe = frag()
    edge, beyond = p.add(1, "Medic", (11, 10), ar=2), p.add(1, "Medic", (12, 10))
    walled = p.add(1, "Medic", (8, 12))
    p.lay("H", (10, 10)).lay("#", (8, 11)).do("throw_frag_grenade")
    assert not p.allows((9, 10))
    perfect = p.copy().do((8, 10), dice=[6])
    assert [harm(perfect.unit(u)) for u in (foe, edge)] == [(0, 1), (0, 1)]
    p.do((8, 10), dice=[4, 1, 3])
    assert [harm(u) for u in (foe, edge, beyond, walled)] == [(1, 0), (1, 0), (0, 0), (0, 0)]
    assert me.actions == 1
    assert not p.allows("throw_frag_grenade")


def test_a_bad_throw_scatters_by_a_d3_or_on_a_one_by_a_d6():
    p, me, _ = frag()
    p.do("throw_frag_grenade")
    assert "Frag Grenade lands at 9/8." in p.copy().do((8, 10), dice=[3, 3, 1, 1]).game.log()
    with pytest.raises(ValueError, match="from 1 to 3"):
        p.do((8, 10), dice=[2, 4, 1])
    assert harm(p.do((8, 10), dice=[1, 5, 4, 3]).unit(me)) == (1, 0)


@pytest.mark.parametrize("item", ["Smoke Grenade", "Smoke Charges"])
def test_smoke_blocks_sight_for_two_rounds_and_hurts_nobody(item):
    p, me, foe = duel(f"Commando + {item}", 7)
    action = f"throw_{item.lower().replace(' ', '_')}"
    p.activate(me).do(action, (7, 12), dice=[6])
    assert harm(foe) == (0, 0)
    for blocked in (True, True, False):
        assert p.activate(me).allows("shoot_primary") != blocked
        p.begin(stages.END_PHASE, dice=[2, 1])
    assert not p.activate(me).allows(action)


def test_the_wound_track():
    p, me, foe = duel()
    p.add(1, "Medic", (30, 30), kind=catalog.DRONE)
    track = [(1, 0), (2, 0), (3, 0), (0, 1), (1, 1), (2, 1), (3, 1), (0, 2)]
    for wounds in track:
        assert harm(p.activate(me).do("shoot_primary", foe, dice=[5]).unit(foe)) == wounds
    assert p.is_present(foe)
    assert not p.activate(me).do("shoot_primary", foe, dice=[4]).is_present(foe)


def test_a_mortal_wound_clears_flesh_wounds_and_leaves_one_action_at_least():
    p, me, foe = duel()
    foe.fw = 2
    assert harm(p.activate(me).do("shoot_primary", foe, dice=[6]).unit(foe)) == (0, 1)
    assert p.activate(foe).unit(foe).actions == 1
    foe.lost = 2
    assert p.activate(foe).unit(foe).actions == 1


def test_guts_is_checked_on_the_first_mortal_wound_and_on_activating_hurt():
    p, me, foe = duel()
    foe.had_mortal = False
    p.activate(me)
    assert p.copy().do("shoot_primary", foe, dice=[6, 5]).unit(foe).lost == 0
    assert p.do("shoot_primary", foe, dice=[6, 4]).unit(foe).lost == 1
    p.activate(me).do("shoot_primary", foe, dice=[6])
    me.fw = 3
    assert (p.activate(me, dice=[4]).unit(me).lost, me.actions) == (1, 2)
    assert p.activate(me, dice=[5]).unit(me).actions == 1


def test_guts_is_checked_on_seeing_a_friend_go_out_and_on_being_the_last():
    p, me, foe = duel()
    foe.mw = 2
    witness, unsighted = p.add(1, "Medic", (20, 20), mw=2), p.add(1, "Medic", (12, 2))
    p.lay("#", (12, 3), (13, 3), (12, 4), (13, 4)).activate(me).do(
        "shoot_primary", foe, dice=[4, 5]
    )
    assert (witness.lost, unsighted.lost) == (1, 0)
    p.begin(stages.WOUND, witness.slot, dice=[3])
    assert unsighted.lost == 1


def test_fixed_checks_use_the_stated_number_or_the_attribute():
    for fixed_checks, face in (("stated", 4), ("attribute", 2)):
        p = Position(GM, fixed_checks=fixed_checks).lay("L", (5, 5))
        me = p.add(0, "Infiltrator", (5, 5))
        assert p.activate(me).needs("hide", works=lambda after, u=me: after.is_hidden(u)) == face


def test_going_prone_under_overwatch_ends_the_move():
    p, me, foe = under_fire()
    p.activate(me).do("overwatch", "face_east").activate(foe).do("move", (8, 10), "fire_primary")
    assert (p.do("duck_down", dice=[2]).question, at(foe)) == ("action", (11, 10))
