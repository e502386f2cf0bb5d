"""Sight to many cells at once agrees with sight along each line."""

import random

import pytest

from ot_envs.core.records import scratch
from ot_envs.games.tactics.rules.terrain import board, maps, shadows

BOARD = [board.cell_at(x, y) for y in range(board.SIZE) for x in range(board.SIZE)]


def cluttered(rng, kinds, pieces):
    ground = scratch(board.Board)
    maps.blank(ground)
    for _ in range(pieces):
        kind, corner = rng.choice(kinds), rng.choice(BOARD)
        across, down = rng.choice([(1, 1), (1, 1), (4, 1), (1, 4), (3, 3)])
        for i in range(across * down):
            cell = corner + i % across + i // across * board.PITCH
            if cell < board.CELLS and ground.terrain[cell] != board.EDGE:
                board.lay(ground, cell, board.OPEN if kind == "smoke" else kind)
                ground.veil[cell] |= kind == "smoke"
    return ground


@pytest.mark.parametrize("pieces", [8, 30, 90])
def test_shadows_match_the_lines(pieces):
    rng = random.Random(pieces)
    ground = cluttered(rng, [board.WALL, board.WALL, board.ROOF, "smoke"], pieces)
    veils, seen = scratch(shadows.Area), scratch(shadows.Area)
    shadows.find_veils(ground, veils)
    answers = set()
    for trial in range(24):
        eye, centre, wanted = rng.choice(BOARD), rng.choice(BOARD), scratch(shadows.Area)
        if trial % 3 == 0:
            centre = eye
        cells = [cell for cell in BOARD if board.distance(cell, centre) <= (7 if trial else 60)]
        for cell in cells:
            shadows.include(wanted, cell)
        shadows.find_seen(ground, veils, eye, wanted, seen)
        expected = [board.sees(ground, eye, cell) for cell in cells]
        assert [shadows.includes(seen, cell) for cell in cells] == expected
        assert sum(int(columns).bit_count() for columns in seen.rows) == sum(expected)
        answers.update(expected)
    assert answers == {True, False}
