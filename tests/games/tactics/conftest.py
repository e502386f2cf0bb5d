import sys

import numba
import pytest

from ot_envs.games.tactics.rules.terrain import charts

_CHARTED = {}


@pytest.fixture(scope="module", autouse=True)
def chart_each_map_once():
    """As plain Python a chart takes a fifth of a second, and most tests want the same few."""
    chart = charts.chart

    def remembered(board, goal, field):
        key = bytes(board.terrain), int(goal)
        if key not in _CHARTED:
            chart(board, goal, field)
            _CHARTED[key] = field.left.copy()
        field.left[:] = _CHARTED[key]

    with pytest.MonkeyPatch.context() as patch:
        for name, module in [*sys.modules.items()] if numba.config.DISABLE_JIT else []:
            if name.startswith("ot_envs.games.tactics") and vars(module).get("chart") is chart:
                patch.setattr(module, "chart", remembered)
        yield
