"""Drawing variants of a game, and self-play's opponents, for a few dozen envs at a time.

Envs that are alike are stepped in one compiled call, opponents and all. So the envs are split into
lanes, and a lane draws again once each of its envs has begun a game of its latest draw.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.adapters.seating import Opponents, Seating, SeatingPlan
from ot_envs.engine.kernels import Ints
from ot_envs.engine.players import PlayerLike

from .env import TrainingEnv
from .mix import MixEntry
from .recipe import Recipe
from .variants import Variants

_LANES = 24
_ROLLOUTS_A_PACK = 4  # checking a new pack takes as long as thousands of decisions
Pools = Mapping[str, list[Any]]  # each role's snapshots, which the trainer only ever appends to


class _Lane(NamedTuple):
    entry: MixEntry
    rows: Ints
    plain: Seating  # before any draw
    variants: Variants | None


class Lanes:
    def __init__(
        self, env: TrainingEnv, recipe: Recipe, entries: Sequence[MixEntry], pools: Pools
    ) -> None:
        self._host, self._recipe, self._pools = env.host, recipe, pools
        self._lanes: list[_Lane] = []
        for entry, part in zip(entries, env.parts, strict=True):
            rows, plain = env.batch.rows[part], self._host.plan.current[part.start]
            count = np.clip(round(_LANES * len(rows) / env.num_envs), 1, len(rows))
            variants = Variants(entry.config, recipe.vary, entry.fixed) if recipe.vary else None
            self._lanes += [_Lane(entry, r, plain, variants) for r in np.array_split(rows, count)]
        # For each lane's last two draws: its number, and how many snapshots there were.
        self._draws = np.zeros((len(self._lanes), 2, 2), np.int64)
        self._alike: dict[tuple[Seating, int | None], Seating] = {}
        self.restore({"draws": self._draws, "behind": np.zeros(env.num_envs, np.bool_)})

    def turn_over(self, rollout: int) -> None:
        vary = self._recipe.vary
        every = _ROLLOUTS_A_PACK if vary and (vary.shuffle or vary.nudge) else 1
        plan, snapshots = self._host.plan, min(map(len, self._pools.values()), default=0)
        upcoming, behind = plan.upcoming.copy(), plan.current != plan.upcoming
        for index, (lane, draws) in enumerate(zip(self._lanes, self._draws, strict=True)):
            if (rollout + index) % every == 0 and not behind[lane.rows].any():
                draws[:] = [draws[1].tolist(), [draws[1, 0] + 1, snapshots]]
                upcoming[lane.rows] = self._seating(index, *draws[1].tolist())
        self._host.adopt(SeatingPlan(plan.current, upcoming))

    def state(self) -> dict[str, NDArray[Any]]:
        return {"draws": self._draws, "behind": self._host.plan.current != self._host.plan.upcoming}

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        self._draws[:] = state["draws"]
        current, upcoming = (self._host.plan.current.copy() for _ in range(2))
        for index, (lane, draws) in enumerate(zip(self._lanes, self._draws.tolist(), strict=True)):
            current[lane.rows] = upcoming[lane.rows] = self._seating(index, *draws[1])
            if len(behind := lane.rows[state["behind"][lane.rows]]):
                current[behind] = self._seating(index, *draws[0])
        self._host.adopt(SeatingPlan(current, upcoming))

    def _seating(self, index: int, number: int, snapshots: int) -> Seating:
        entry, _, plain, variants = self._lanes[index]
        rng = np.random.default_rng([self._recipe.seed, index, number])
        member = self._member(rng, snapshots if entry.others else 0)
        config = variants.draw(rng) if variants else entry.config
        if config is entry.config and (plain, member) in self._alike:
            return self._alike[plain, member]
        opponents = plain.opponents
        if member is not None:
            seated: dict[str, PlayerLike] = {
                seat.name: self._pools[seat.role][member] for seat in entry.others
            }
            opponents = Opponents.load(seated)
        seating = Seating(config, plain.seat, opponents)
        if config is entry.config:
            self._alike[plain, member] = seating
        return seating

    def _member(self, rng: np.random.Generator, snapshots: int) -> int | None:
        """Of the pool, or None for the opponents that the env was made with."""
        shares, luck = self._recipe.self_play, rng.random()
        if not (shares and snapshots) or luck < shares.scripted:
            return None
        if luck < shares.scripted + shares.latest:
            return snapshots - 1
        if luck < shares.scripted + shares.latest + shares.exploiter:
            return max(snapshots - 2, 0)  # an exploiter joins just before the snapshot that it beat
        return int(rng.integers(snapshots))
