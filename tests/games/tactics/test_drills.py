"""What the pack's drills add to the Enemy AI (§28), and that without them nothing is added."""

import ot_envs
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import BUILT_IN, PLAIN, SOLO, Position, at, guarded, harm
from tests.support import state_of


def drilled(npc, inches, pack=BUILT_IN):
    """The alarm has been raised already, so that no guard stops to raise it."""
    p, me, guard = guarded(npc, inches, SOLO, pack=pack)
    p.mission.alarm = True
    return p, me, guard


def test_a_posted_guard_holds_until_the_squad_is_near_the_objective_or_has_got_at_it():
    def leaves(pack=BUILT_IN, post=0, trail=(2, 10), progress=False):
        p, me, guard = drilled("Grunt", 20, pack)
        p.conceal(me)
        guard.post, p.mission.trail, p.mission.progress = post, board.cell_at(*trail), progress
        return at(p.activate(guard).unit(guard)) != (22, 10)

    edge = 4 + Position(pack=BUILT_IN).house.hold_range
    assert [leaves(), leaves(trail=(30, edge + 1))] == [False, False]
    assert all([leaves(trail=(30, edge)), leaves(progress=True), leaves(post=-1), leaves(PLAIN)])


def test_a_guard_that_holds_watches_the_last_known_position_and_fires_at_who_comes():
    for pack, watching in ((PLAIN, False), (BUILT_IN, True)):
        p, me, turret = drilled("Turret", 19, pack)
        assert bool(p.activate(turret).state.watching) == watching
    assert board.DIRECTIONS[turret.arc] == "west"
    assert harm(p.activate(me).do("move", (3, 10), dice=[5]).unit(me)) == (1, 0)
    assert not p.state.watching


def test_with_nobody_to_look_for_it_watches_the_squads_edge():
    p, me, turret = drilled("Turret", 19)
    p.conceal(me)
    assert board.DIRECTIONS[p.activate(turret).unit(turret).arc] == "south"


def test_a_grenade_goes_where_it_catches_the_most_and_none_of_the_throwers_side():
    p, me, elite = drilled("Elite Standard + Frag Grenade", 6)
    near, beside_me = p.add(0, "Medic", (8, 5)), p.add(0, "Medic", (2, 11))
    elite.lost = 1
    spoilt = p.copy()
    p.activate(elite, dice=[4, 6, 6])
    assert [harm(unit) for unit in (me, beside_me, near)] == [(1, 0), (1, 0), (0, 0)]

    spoilt.add(1, "Grunt", (4, 10))
    spoilt.activate(spoilt.unit(elite), dice=[4, 6])
    assert [harm(spoilt.unit(unit)) for unit in (me, near)] == [(0, 0), (1, 0)]


def test_a_guard_in_reach_charges_after_its_shot():
    p, me, grunt = drilled("Grunt", 5)
    assert (harm(p.activate(grunt, dice=[2, 5, 2, 6]).unit(me)), me.locked) == ((1, 0), True)
    p, me, grunt = drilled("Grunt", 5, PLAIN)
    assert harm(p.activate(grunt, dice=[2]).unit(me)) == (0, 0)
    p, me, grunt = drilled("Grunt", 7)
    assert at(p.activate(grunt, dice=[2]).unit(grunt)) == (4, 10)


def test_a_spotter_finds_a_gap_in_the_armor_before_it_shoots():
    for spot, wounds in ((3, 0), (4, 1)):
        p, me, elite = drilled("Elite Standard", 10)
        assert p.activate(elite, dice=[spot, 5]).unit(me).fw == wounds


def test_a_burst_is_desperation_fire_and_its_jam_is_cleared():
    p, me, turret = drilled("Turret", 10)
    assert harm(p.copy().activate(turret, dice=[3, 5]).unit(me)) == (2, 0)
    for hand in catalog.HANDS:
        turret.jammed[hand] = True
        assert not p.activate(turret, dice=[2]).unit(turret).jammed[hand]


def test_a_searchlight_faces_away_from_the_objective():
    state = state_of(ot_envs.new_game(SOLO, seed=0, scenario="recovery", squad="fireteam"))
    lit = [unit for unit in state.units[10:] if state.lit >> unit.slot & 1]
    assert [board.DIRECTIONS[unit.beam] for unit in lit] == ["south", "west", "east"]


def test_a_guard_with_a_radio_tries_the_alarm_once_before_it_shoots():
    for face, alarm in ((4, False), (5, True)):
        p, _, grunt = guarded("Grunt", 10, SOLO, pack=BUILT_IN)
        assert p.activate(grunt, dice=[face, 2]).mission.alarm == alarm
    p, _, grunt = guarded("Grunt")
    assert not p.activate(grunt).allows("raise_alarm")


def test_reinforcements_stop_when_the_reserve_is_spent():
    p, _, _ = guarded("Camera", 30, pack=BUILT_IN)
    p.mission.alert, counts = catalog.HOT, []
    for _ in range(p.setup.reserve + 1):
        p.begin(stages.ROUND, dice=[1, 2]).do("go_first", "pass")
        counts.append(int(p.state.present >> 11).bit_count())
    assert counts == [*range(1, p.setup.reserve + 1), p.setup.reserve]
