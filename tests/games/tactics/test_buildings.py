"""Roofs and smoke (ruling 2)."""

import pytest

from ot_envs.core.records import scratch
from ot_envs.games.tactics.rules.terrain import board, charts, paths
from tests.games.tactics.positions import Position, block, duel, harm


@pytest.mark.parametrize(
    ("roofs", "seen"),
    [
        ([], True),
        (block(6), False),  # a building between two on the ground
        (block(2), True),  # from the back of a roof
        (block(10), True),  # to the back of a roof
        (block(2) + block(6), False),  # another building hides whoever is below it
        (block(2) + block(6) + block(10), True),  # from roof to roof, over a third
    ],
)
def test_a_roof_is_a_solid_building_to_those_below_it(roofs, seen):
    p, me, foe = duel()
    p.lay("R", *roofs)
    assert p.activate(me).allows("shoot_primary") == seen
    assert p.activate(foe).allows("shoot_primary") == seen


def test_a_platform_hides_nobody_and_sees_over_no_building():
    p, me, _ = duel()
    assert p.lay("P", *block(6)).activate(me).allows("shoot_primary")
    assert not p.lay("P", (2, 10)).lay("R", *block(6)).activate(me).allows("shoot_primary")


def test_a_building_stops_a_blast_and_a_grenade_that_scatters():
    p, me, foe = duel("Commando + Frag Grenade", 8)
    p.lay("R", *block(8, 5, 1, 11)).activate(me).do("throw_frag_grenade")
    assert harm(p.copy().do((7, 10), dice=[6]).unit(foe)) == (0, 0)
    p.do((6, 10), dice=[1, 6, 2])  # six inches to the east
    assert "Frag Grenade lands at 8/11." in p.game.log()


def test_a_building_is_cover_to_hide_by_from_below_only():
    p = Position()
    below, above = p.add(0, "Medic", (5, 10)), p.add(0, "Medic", (7, 10))
    p.lay("R", *block(6))
    assert p.activate(below).allows("hide")
    assert not p.activate(above).allows("hide")


def test_nobody_slips_between_buildings_that_touch_at_a_corner():
    p = Position()
    me = p.add(0, "Medic", (10, 10), mobi=2)
    assert p.lay("R", *block(11, 8)).activate(me).allows("move", (11, 11))
    assert not p.lay("R", *block(8, 11)).activate(me).allows("move", (11, 11))
    charts.chart(p.state.board, board.cell_at(11, 11), field := scratch(paths.Field))
    assert charts.way(field, me.cell) > 10 * paths.INCH


def test_walls_stop_smoke():
    p = Position()
    me = p.add(0, "Commando + Smoke Grenade", (2, 10))
    near, far = p.add(0, "Medic", (9, 6)), p.add(1, "Medic", (9, 14))
    unwalled = p.copy().activate(me).do("throw_smoke_grenade", (7, 10), dice=[4])
    assert not unwalled.activate(near).allows("shoot_primary", far)
    p.lay("#", *block(8, 0, 1, 20)).activate(me).do("throw_smoke_grenade", (7, 10), dice=[4])
    assert p.activate(near).allows("shoot_primary", far)
    smoky = {
        (x, y)
        for x, y in block(0, 0, 20, 20)
        if board.smoke_rounds(p.state.board, board.cell_at(x, y))
    }
    assert smoky == {(x, y) for x, y in block(0, 0, 8, 20) if (x - 7) ** 2 + (y - 10) ** 2 <= 9}
