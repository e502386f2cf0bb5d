"""Movement, sight, light, Stealth, field gear and maps (§9, §14, §15, §19, §24, §25)."""

import heapq
import random
from math import hypot

import numpy as np
import pytest

from experiments.tactics_soak import check_map
from ot_envs.core.records import scratch
from ot_envs.engine.batch import Batch
from ot_envs.engine.config import configure
from ot_envs.engine.seeds import seed_keys
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board, charts, paths
from tests.games.tactics.positions import GM, SOLO, Position, at, duel, harm
from tests.support import feature, state_of


def walker(text="Commando", **options):
    p = Position(**options)
    return p, p.add(0, text, (10, 10))


def furthest_east(p, action="move"):
    moving = p.copy().do(action)
    return max(x for x in range(10, 18) if moving.allows((x, 10))) - 10


def test_moves_match_an_independent_search_with_true_diagonals():
    rng = random.Random(0)
    for _ in range(8):
        p, me = walker("Infiltrator")
        ground = {(x, y): rng.choice("......#HDL") for x in range(2, 19) for y in range(2, 19)}
        ground[10, 10] = "."
        for cell, symbol in ground.items():
            p.lay(symbol, cell)
        reached, frontier = set(), [(0.0, (10, 10))]
        while frontier:
            cost, (x, y) = heapq.heappop(frontier)
            if cost <= 7 and (x, y) not in reached:
                reached.add((x, y))
                for u, v in ((x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1)):
                    if ground[u, v] != "#" and not ground[x, v] == ground[u, y] == "#":
                        step = hypot(u - x, v - y) * (2 if ground[u, v] in "HD" else 1)
                        heapq.heappush(frontier, (cost + step, (u, v)))
        legal = p.activate(me).do("move").legal
        assert {name for name in legal if "place" in name} == {p.name(cell) for cell in reached}


@pytest.mark.parametrize("symbols", ["............#HDL", "...##HD"])
def test_a_chart_matches_an_independent_search(symbols):
    rng, p, goal = random.Random(2), Position(), (30, 4)
    ground = {cell: rng.choice(symbols) for cell in np.ndindex(36, 36)} | {goal: "."}
    for cell, symbol in ground.items():
        p.lay(symbol, cell)
    lengths, frontier = {}, [(0, goal)]
    while frontier:
        length, (x, y) = heapq.heappop(frontier)
        if (x, y) not in lengths:
            lengths[x, y] = length
            for u, v in ((x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1)):
                if ground.get((u, v), "#") != "#" and not ground[x, v] == ground[u, y] == "#":
                    twelfths = round(12 * hypot(u - x, v - y)) * (2 if ground[x, y] in "HD" else 1)
                    heapq.heappush(frontier, (length + twelfths, (u, v)))
    field = scratch(paths.Field)
    charts.chart(p.state.board, board.cell_at(*goal), field)
    assert len(lengths) > 800
    for cell in ground:
        assert charts.way(field, board.cell_at(*cell)) == lengths.get(cell, paths.FAR)


def test_sight_is_symmetric_and_matches_sampling_the_line():
    rng, p = random.Random(1), Position()
    walls = {(rng.randrange(36), rng.randrange(36)) for _ in range(90)}
    table = p.lay("#", *walls).state.board
    for _ in range(200):
        a, b = ((rng.randrange(36), rng.randrange(36)) for _ in range(2))
        seen = board.sees(table, board.cell_at(*a), board.cell_at(*b))
        assert seen == board.sees(table, board.cell_at(*b), board.cell_at(*a))
        # Sample a hair to either side of the line. They differ only where it meets a corner.
        along = np.linspace(a, b, 4001)
        hair = np.array([a[1] - b[1], b[0] - a[0]]) * 1e-9
        sides = [set(map(tuple, np.rint(along + s * hair).astype(int).tolist())) for s in (1, -1)]
        if not (sides[0] | sides[1]) - {a, b} & walls:
            assert seen
        elif (sides[0] & sides[1]) - {a, b} & walls:
            assert not seen


def test_walls_that_touch_at_a_corner_block_sight():
    p, me = walker()
    p.add(1, "Medic", (14, 14))
    assert p.lay("#", (12, 11)).activate(me).allows("shoot_primary")
    assert not p.lay("#", (11, 12)).activate(me).allows("shoot_primary")


def test_a_move_can_be_split_around_another_action():
    p, me, foe = duel()
    p.activate(me).do("move", (4, 10))
    assert not p.allows("resume_move")
    p.do("shoot_primary", foe, dice=[2]).do("resume_move")
    assert [p.allows((4, y)) for y in (14, 15)] == [True, False]
    assert p.do((4, 12)).is_idle


def test_a_sprint_is_twice_mobi_and_the_whole_activation():
    p, me = walker()
    p.activate(me).do("sprint", (17, 10))
    assert [p.allows((x, 10)) for x in (22, 23)] == [True, False]
    assert p.do((22, 10)).is_idle


def test_units_block_the_way():
    p, me = walker()
    p.add(0, "Medic", (11, 10))
    assert not p.activate(me).allows("move", (11, 10))
    assert furthest_east(p) == 5


def test_climbing_costs_double_and_stairs_cost_their_height():
    for symbol, inches in (("P", 2), ("S", 3)):
        p, me = walker()
        p.lay("P" if symbol == "P" else "R", *((x, y) for x in range(11, 18) for y in range(3, 18)))
        assert furthest_east(p.lay(symbol, (11, 10)).activate(me)) == inches


def test_a_roof_without_stairs_takes_a_check_and_a_jump_is_a_fall():
    p, me = walker()
    p.lay("R", (11, 10)).activate(me)
    assert not p.allows("move", (11, 10))
    assert p.needs("climb", "face_east", works=lambda after: at(after.unit(me)) == (11, 10)) == 4
    p.do("climb", "face_east", dice=[4]).do("climb", "face_east")
    assert (at(me), harm(me)) == ((12, 10), (1, 0))


def test_contamination_hurts_only_those_who_end_there():
    p, me = walker()
    p.lay("c", (12, 10)).activate(me)
    passing = p.copy().do("move", (12, 10), "move", (14, 10))
    assert passing.is_idle
    p.do("move", (12, 10))
    assert p.needs("end_activation", works=lambda after: not after.unit(me).fw) == 4
    me.carried = 1 << catalog.GENE_FORGED
    assert harm(p.do("end_activation").unit(me)) == (1, 0)


def test_the_gene_forged_are_faster():
    p, me = walker("Marksman + Gene-Forged")
    assert furthest_east(p.activate(me)) == 5 + p.house.gene_forged_mobi > 5


def test_a_door_blocks_until_it_is_forced_but_guards_have_keys():
    p, me = walker(name=GM)
    guard = p.add(1, "Grunt", (14, 10))
    p.lay("#", *((11, y) for y in range(20))).lay("+", (11, 10))
    assert p.activate(guard).allows("move", (11, 10))
    assert not p.activate(me).allows("move", (11, 10))
    assert not p.allows("shoot_primary")
    assert p.needs("force", "face_east", works=lambda after: after.allows("move", (12, 10))) == 4


def test_breaching_charges_add_one_open_walls_and_are_used_up():
    p, me = walker("Commando + Breaching Charges")
    p.lay("#", *((11, y) for y in range(20))).activate(me)
    assert not p.allows("force")
    steps = "use_breaching_charges", "face_east"
    assert p.needs(*steps, works=lambda after: after.question == "breach") == 3
    assert p.copy().do(*steps, dice=[3]).allows((11, 9), "move", (12, 10))
    assert not p.do(*steps, dice=[2]).allows(steps[0])


@pytest.mark.parametrize(
    ("visibility", "gear", "inches", "face"),
    [
        ("dark", "Medkit", 10, 6),
        ("dim", "Medkit", 10, 5),
        ("bright", "Medkit", 12, 4),
        ("bright", "Medkit", 13, 3),
        ("dark", "Night Vision Goggles", 10, 4),
        ("dim", "Night Vision Goggles", 10, 4),
    ],
)
def test_light_modifies_a_shot(visibility, gear, inches, face):
    p, me, foe = duel(f"Commando + {gear}", inches, visibility=visibility)
    assert p.activate(me).to_hit(foe) == face


def test_darkness_slows_even_those_with_goggles():
    p, me = walker("Commando + Night Vision Goggles", visibility="dark")
    assert furthest_east(p.activate(me)) == 5


def test_a_flashlight_lights_a_six_inch_cone_and_ends_stealth_in_it():
    for inches, facing, lit in ((6, "east", True), (7, "east", False), (6, "north", False)):
        p, me, foe = duel("Commando + Flashlight", inches, visibility="dark")
        p.activate(me)
        assert p.copy().do("aim_flashlight", f"face_{facing}").to_hit(foe) == (4 if lit else 6)
        p.conceal(foe)
        assert p.do("aim_flashlight", f"face_{facing}").is_hidden(foe) != lit


def test_hiding_needs_cover_and_no_enemy_in_sight():
    p, me, _ = duel()
    assert not p.lay("#", (7, 10)).activate(me).allows("hide")
    assert p.lay("L", (3, 11)).activate(me).needs("hide", works=lambda a: a.is_hidden(me)) == 4
    assert not p.lay(".", (7, 10)).activate(me).allows("hide")


def test_stealth_cannot_be_shot_and_its_first_attack_gains_two():
    p, me, foe = duel("Commando + Suppressed SMG")
    p.conceal(me)
    assert not p.activate(foe).allows("shoot_primary")
    assert p.activate(me).to_hit(foe) == 2
    assert p.do("shoot_primary", foe, dice=[2]).is_hidden(me)
    assert p.activate(me).to_hit(foe) == 4


def test_a_loud_miss_keeps_stealth_and_a_loud_hit_ends_it():
    p, me, foe = duel()
    p.conceal(me)
    p.activate(me)
    assert p.needs("shoot_primary", foe, works=lambda after: not after.is_hidden(me)) == 2


def test_a_fight_or_a_failed_tact_check_in_sight_breaks_stealth():
    p, me, foe = duel(inches=1)
    p.conceal(me)
    assert p.activate(me).fight_margin(foe) == 2
    assert p.needs("call_target", foe, works=lambda after: after.is_hidden(me)) == 4
    assert not p.do("fight", foe, dice=[3, 1, 1]).is_hidden(me)


def test_moving_in_the_open_near_an_alert_enemy_breaks_stealth():
    for x, cover, unaware, hidden in [
        (5, ".", False, True),
        (6, ".", False, False),
        (6, "L", False, True),
        (6, ".", True, True),
    ]:
        p, me, foe = duel(target="Grunt", name=GM)
        foe.unaware = unaware
        p.conceal(me)
        assert p.lay(cover, (6, 11)).activate(me).do("move", (x, 10)).is_hidden(me) == hidden


@pytest.mark.parametrize(
    ("visibility", "face"), [("normal", 4), ("dim", 5), ("dark", 6), ("bright", 3)]
)
def test_a_search_ends_a_stealth_in_sight(visibility, face):
    p, me, foe = duel(visibility=visibility)
    p.conceal(foe)
    assert p.activate(me).needs("search", works=lambda after: not after.is_hidden(foe)) == face
    assert p.lay("#", (7, 10)).do("search", dice=[6]).is_hidden(foe)


def sneaking(watcher="Commando", inches=20):
    p, me, foe = duel(watcher, inches)
    p.conceal(foe)
    return p, me, foe


@pytest.mark.many_games
def test_a_seat_sees_a_stealthed_enemy_only_at_its_last_known_place():
    views = []
    for destination in ((22, 14), (25, 10)):
        p, me, foe = sneaking()
        p.activate(foe).do("move", destination, "end_activation").activate(me)
        seen = p.game.observe("red")["observation"].tobytes(), p.game.picture("red").tobytes()
        views.append((seen, p.legal, p.game.describe("red"), p.game.log("red")))
    assert views[0] == views[1]
    assert "last seen 23/11" in p.game.describe("red")
    worlds = {at(state_of(p.game.resample("red", seed)).units[10]) for seed in range(20)}
    assert len(worlds) > 10
    assert all(hypot(x - 22, y - 10) <= 12 for x, y in worlds)


def test_walking_into_a_hidden_enemy_stops_the_move_and_finds_it():
    p, me, foe = sneaking()
    foe.cell, foe.drift = board.cell_at(5, 10), 21
    p.activate(me).do("move", (7, 10))
    assert (at(me), p.question, foe.seen_at) == ((4, 10), "movement", foe.cell)


def test_a_sensor_array_follows_movement_through_walls_within_twelve_inches():
    for x, east in ((14, 12), (15, 14)):
        p, me, foe = sneaking("Commando + Sensor Array", 14)
        p.lay("#", (7, 10)).activate(foe).do("move", (x, 10)).activate(me)
        assert feature(p.game, "foes[0].unit.east") == east


def test_a_signal_relay_extends_overwatch_by_six_inches():
    for gear, x in (("Medkit", 20), ("Signal Relay", 26)):
        p, me, foe = duel(f"Commando + {gear}", x + 1)
        assert not p.activate(me).allows("shoot_primary")
        p.do("overwatch", "face_east").activate(foe).do("move", (x - 2, 10))
        assert (p.question, at(foe)) == ("overwatch", (x, 10))


def test_plating_adds_one_to_armor():
    p, me, foe = duel(target="Medic + Reinforced Armor Plating")
    assert p.activate(me).to_hit(foe) == 5


def test_spot_weakness_lowers_armor_until_the_next_wound():
    p, me, foe = duel()
    foe.ar = 1
    assert p.activate(me).needs("spot_weakness", foe, works=lambda a: a.to_hit(foe) == 4) == 4
    p.do("spot_weakness", foe, dice=[4]).do("shoot_primary", foe, dice=[4])
    assert p.activate(me).to_hit(foe) == 5


def test_call_target_helps_every_shot_while_it_is_sustained():
    p, me, foe = duel()
    caller = p.add(0, "Medic", (10, 20))
    p.activate(caller).do("call_target", foe, dice=[4])
    assert [p.allows("move", (x, 20)) for x in (13, 14)] == [True, False]
    assert p.activate(me).to_hit(foe) == 4 - p.house.call_bonus < 4
    for face, needed in ((4, 4 - p.house.call_bonus), (3, 4)):
        assert (
            p.copy().begin(stages.WOUND, caller.slot, dice=[face]).activate(me).to_hit(foe)
            == needed
        )
    for still_called in (True, False):
        p.begin(stages.END_PHASE, dice=[2, 1])
        foe.reacted = True
        assert (p.activate(me).to_hit(foe) < 4) == still_called


def test_read_the_room_locates_the_stealthed_and_a_recon_probe_doubles_its_range():
    for gear, beyond, found in (
        ("Medkit", 0, True),
        ("Medkit", 1, False),
        ("Recon Probe", 1, True),
    ):
        p, me, foe = sneaking(f"Infiltrator + {gear}", 30)
        foe.cell, foe.drift = board.cell_at(2 + p.house.read_range + beyond, 10), 21
        p.activate(me).do("read_the_room", dice=[4])
        assert (foe.seen_at == foe.cell) == found


def test_assisting_adds_one_to_an_adjacent_allys_next_shot():
    p, me, foe = duel()
    p.activate(p.add(0, "Medic", (2, 11))).do("assist", me)
    assert p.activate(me).to_hit(foe) == 3
    assert p.do("shoot_primary", foe, dice=[1]).activate(me).to_hit(foe) == 4


def test_salvage_gives_a_stressed_weapon_and_supplies():
    p, me, foe = duel("Commando", 1, "Grunt + LMG + Frag Grenade", GM, scenario="recovery")
    p.activate(me).do("shoot_primary", foe, dice=[6]).activate(me).do("salvage_weapon")
    assert (p.pack.weapons[me.weapons[0]].name, me.stressed[0]) == ("LMG", True)
    assert p.do("salvage_supplies").activate(me).allows("throw_frag_grenade")


@pytest.mark.many_games
def test_generated_maps_follow_the_layout_rules():
    batch = Batch.of(configure(SOLO), seed_keys(0, 60))
    batch.deal()
    for state in batch.states:
        check_map(state.board)
    assert len({state.board.terrain.tobytes() for state in batch.states}) == 60
