"""§25's demands on a map, checked by flood fill and without the game's own paths."""

import numpy as np

from ot_envs.games.tactics.rules.terrain import board


def _flood(allowed, start):
    """Through the four sides of each cell only, which is stricter than the rules."""
    reached = np.zeros_like(allowed)
    reached[start] = True
    while True:
        grown = reached | np.roll(reached, 1, 0) | np.roll(reached, -1, 0)
        grown = (grown | np.roll(reached, 1, 1) | np.roll(reached, -1, 1)) & allowed
        if (grown == reached).all():
            return reached
        reached = grown


def check_map(table):
    terrain = np.array(table.terrain).reshape(board.PITCH, board.PITCH)
    objective, extraction = (
        divmod(int(c), board.PITCH) for c in (table.objective, table.extraction)
    )
    ground = (terrain < board.DOOR) & (board.HEIGHT[terrain] == 0)
    reached = _flood(ground, objective)
    assert (reached == ground).all(), "some ground is cut off from the objective"
    assert reached[extraction]
    assert extraction[0] <= board.SIZE - board.DEPLOYMENT_DEPTH, "Extraction is in Insertion"

    hard = np.isin(terrain, (board.HEAVY, board.WALL, board.DOOR, board.DOORWAY))
    pieces = 0
    while hard.any():
        hard &= ~_flood(hard, tuple(np.argwhere(hard)[0]))
        pieces += 1
    assert 8 <= pieces <= 12
