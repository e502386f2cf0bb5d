"""One network in training, with its games."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule

from ot_envs import InputError
from ot_envs.core.config import Config
from ot_envs.core.players import Lineup, PlayerLike

from ..episodes import play_episodes
from ..players import load, seat_players
from ..policy import Policy
from ..scores import Report, tally
from .convert import to_policy
from .dqn import DuelingPolicy, MaskedDQN
from .imitation import imitate
from .pool import PoolPlayer
from .recipe import Recipe
from .vec_env import BatchVecEnv


class Learner:
    """It plays each of `seats` in an equal share of its games."""

    def __init__(
        self, config: Config, plan: Recipe, seats: Sequence[int], pools: Mapping[str, list[Policy]]
    ) -> None:
        self._config, self._plan, self._seats = config, plan, seats
        self.role = config.seats[seats[0]].role
        self.seat = config.seat_names[seats[0]]  # the one that its curve is scored in
        self.snapshots = pools.get(self.role, [])
        self.curve: list[Report] = []
        self.pool_players: list[PoolPlayer] = []
        self._rivals = seat_players(config, "scripted" if plan.self_play else plan.opponents)
        self._teacher = (
            Lineup(config, seats, load(plan.imitation.teacher)) if plan.imitation else None
        )

        tables = {config.seat_names[seat]: self._opponents(seat, pools) for seat in seats}
        purpose = f"train:{self.role}"
        self.env = BatchVecEnv(
            config,
            plan.learning.num_envs,
            tables,
            plan.seed,
            purpose,
            with_mask=plan.dqn is not None,
        )
        self.model = _model(plan, self.env)

    def learn(self, done: float, logger: Logger) -> None:
        """Play one rollout and learn from it, when that share of the run is done."""
        plan, model, settings = self._plan, self.model, self._plan.learning
        model.set_logger(logger)
        model.lr_schedule = FloatSchedule(settings.learning_rate * (1 - done * settings.anneal))
        if isinstance(model, MaskedDQN):
            assert plan.dqn
            exploring = max(0.0, 1 - done / plan.dqn.exploration_fraction)
            model.epsilon = max(exploring, plan.dqn.exploration_final_eps)
        elif plan.imitation and self._teacher and model.num_timesteps < plan.imitation.steps:
            imitate(model, self.env, self._teacher, plan.imitation.learning_rate)
            return
        model.learn(settings.rollout, reset_num_timesteps=False, log_interval=None)  # type: ignore[arg-type]

    def policy(self) -> Policy:
        # Only files' names: a policy is shared, and should not tell of its author's folders.
        recipe = self._plan.model_dump(mode="json", exclude_none=True)
        for table in (recipe["options"], recipe["opponents"], recipe.get("imitation", {})):
            for key, value in table.items():
                if isinstance(value, str) and Path(value).is_absolute():
                    table[key] = Path(value).name
        training = {"recipe": recipe, "steps": self.model.num_timesteps}
        return to_policy(self.model, self._config, self._seats, self._plan.temperature, training)

    def score(self, player: PlayerLike) -> Report:
        """On episodes of their own, which neither training nor `eval` deals."""
        config, plan = self._config, self._plan
        lineup = Lineup(config, range(len(config.seats)), self._rivals | {self.seat: player})
        chunks = play_episodes(config, lineup, plan.curve.episodes, plan.seed, "curve")
        score: Report = tally(config, chunks)["seats"][self.seat]
        return score

    def _opponents(
        self, seat: int, pools: Mapping[str, list[Policy]]
    ) -> dict[str, PlayerLike] | None:
        others = [other for i, other in enumerate(self._config.seats) if i != seat]
        if shares := self._plan.self_play:
            games = self._plan.learning.num_envs
            by_role = {role: PoolPlayer(pool, shares, games) for role, pool in pools.items()}
            self.pool_players += by_role.values()
            return {other.name: by_role[other.role] for other in others}
        return {other.name: self._rivals[other.name] for other in others} or None


def make_learners(config: Config, plan: Recipe) -> list[Learner]:
    """One for the recipe's seat or, in self-play, one for each role."""
    if plan.self_play is None:
        seat = config.seat_index(plan.seat) if plan.seat else 0
        if seat in map(config.seat_index, plan.opponents):
            name = config.seat_names[seat]
            raise InputError(f"seat {name!r} is the one being trained, so it has no opponent")
        return [Learner(config, plan, [seat], {})]
    if len(config.seats) == 1:
        raise InputError(f"self_play needs a game of several seats, not {config.name}")
    pools: dict[str, list[Policy]] = {seat.role: [] for seat in config.seats}
    return [
        Learner(
            config, plan, [i for i, seat in enumerate(config.seats) if seat.role == role], pools
        )
        for role in pools
    ]


def _model(plan: Recipe, env: BatchVecEnv) -> MaskablePPO | MaskedDQN:
    activation = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}[plan.network.activation]
    network = {"net_arch": list(plan.network.layers), "activation_fn": activation}
    settings = plan.learning.model_dump(exclude={"num_envs", "anneal"})
    # Networks this small lose more to copying than a GPU gains.
    settings |= {"policy_kwargs": network, "seed": plan.seed, "device": "cpu"}
    if plan.dqn is None:
        return MaskablePPO("MlpPolicy", env, **settings)
    return MaskedDQN(DuelingPolicy, env, **settings)
