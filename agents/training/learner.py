"""One network in training, with its games."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule

from ot_envs import InputError, Turn
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Observations
from ot_envs.engine.players import Lineup, PlayerLike, RandomPlayer, ScriptedPlayer
from ot_envs.engine.sampling import pick_legal

from ..networks.layout import Layout
from ..networks.pointers import find_pointers
from ..networks.policy import Manifest, Policy
from ..players.loading import load, seat_players
from ..reporting.report import Report
from ..rollouts.episodes import play_episodes
from ..rollouts.scores import tally
from .dqn import DuelingPolicy, MaskedDQN
from .imitation import imitate
from .narrow_env import NarrowEnv
from .network import Blueprint
from .places import Place, config_of, places_of
from .pool import PoolPlayer
from .ppo import PPO, ActorCritic, Rollout
from .recipe import Recipe
from .vec_env import BatchVecEnv

_SAMPLE_GAMES, _SAMPLE_STEPS, _SAMPLE_STRIDE = 256, 256, 8


class Learner:
    """It plays each of `places` in that one's share of its games."""

    def __init__(
        self,
        plan: Recipe,
        config: Config,
        layout: Layout,
        places: Sequence[Place],
        pools: Mapping[str, list[Policy]],
    ) -> None:
        self._plan, self._places = plan, places
        self.config, self.layout = config, layout
        self.role = places[0].role
        # The seat that its curve is scored in.
        own = next(seat.name for seat in config.seats if not pools or seat.role == self.role)
        self.seat = config.seat_names[config.seat_index(plan.seat or own)]
        self.snapshots = pools.get(self.role, [])
        self.curve: list[Report] = []
        self.pool_players: list[PoolPlayer] = []
        self._rivals = seat_players(config, "scripted" if plan.self_play else plan.opponents)
        teacher = plan.imitation.teacher if plan.imitation else "scripted"
        self._teachers = [Lineup(p.config, [p.seat], load(p.teacher or teacher)) for p in places]

        narrow, with_mask = layout != Layout.of(config), plan.dqn is not None
        env = BatchVecEnv(
            [place.table(self._opponents(place, pools)) for place in places],
            plan.learning.num_envs,
            plan.seed,
            f"train:{self.role}",
            with_mask=with_mask and not narrow,
        )
        self.env = NarrowEnv(env, layout, with_mask=with_mask) if narrow else env
        pointers = find_pointers(config, plan.network.pointers, layout)
        sample = _sample(places, plan)[:, : len(layout.features)]
        blueprint = Blueprint(plan.network, pointers, sample)
        self.model = _model(plan, self.env, blueprint)

    def learn(self, done: float, logger: Logger) -> None:
        """Play one rollout and learn from it, when that share of the run is done."""
        plan, model, settings = self._plan, self.model, self._plan.learning
        model.set_logger(logger)
        model.lr_schedule = FloatSchedule(settings.learning_rate * (1 - done * settings.anneal))
        copied = model.num_timesteps / plan.imitation.steps if plan.imitation else 1
        if plan.dqn:
            exploring = 0 if plan.imitation else 1 - done / plan.dqn.exploration_fraction
            model.epsilon = max(exploring, plan.dqn.exploration_final_eps)
            model.teacher, model.caution = self._labels if copied < 1 else None, plan.dqn.caution
        elif plan.imitation and copied < 1:
            rate = plan.imitation.learning_rate * (1 - copied * settings.anneal)
            imitate(model, self._labels, plan.imitation, rate)
            return
        else:
            assert plan.ppo
            model.ent_coef = plan.ppo.entropy_at(done)
        model.learn(settings.rollout, reset_num_timesteps=False, log_interval=None)

    def policy(self, **notes: Any) -> Policy:
        plan, scorer = self._plan, self.model.policy.scorer
        recipe = _without_folders(plan.model_dump(mode="json", exclude_none=True))
        manifest = Manifest.of(
            self.config,
            {place.role for place in self._places},
            self.layout,
            activation=plan.network.activation,
            pointers=scorer.pointers,
            temperature=plan.temperature,
            training={"recipe": recipe, "steps": self.model.num_timesteps, **notes},
        )
        return Policy(manifest, scorer.layers())

    def score(self, player: PlayerLike) -> Report:
        """On episodes of their own, which neither training nor `eval` deals."""
        config, plan = self.config, self._plan
        lineup = Lineup(config, range(len(config.seats)), self._rivals | {self.seat: player})
        chunks = play_episodes(config, lineup, plan.curve.episodes, plan.seed, "curve")
        score: Report = tally(config, chunks)["seats"][self.seat]
        return score

    def _labels(self) -> Ints:
        pairs = zip(self._teachers, self.env.batches, strict=True)
        labels = np.concatenate([teacher.choose(batch, batch.rows) for teacher, batch in pairs])
        if not self.env.batch.legal[self.env.batch.rows, labels].all():
            raise InputError("the imitation's teacher chose an illegal action")
        lacking = labels >= len(self.layout.actions)  # any that it has will do for these
        noise = np.random.random(lacking.sum())
        labels[lacking] = pick_legal(self.env.action_masks()[lacking], noise)
        return labels

    def _opponents(self, place: Place, pools: Mapping[str, list[Policy]]) -> dict[str, PlayerLike]:
        if not (shares := self._plan.self_play):
            rivals = seat_players(place.config, place.opponents)
            return {other.name: rivals[other.name] for other in place.others}
        games = self._plan.learning.num_envs
        by_role = {role: PoolPlayer(pool, shares, games) for role, pool in pools.items()}
        self.pool_players += by_role.values()
        return {other.name: by_role[other.role] for other in place.others}


def make_learners(
    plan: Recipe, layout: Layout | None = None, pack: Path | None = None
) -> list[Learner]:
    """One for the recipe's seat or, in self-play, one for each role.

    A resumed run gives the `layout` and the built-in `pack` that it began with.
    """
    config, places = config_of(plan.game, plan.options, pack), places_of(plan, pack)
    make = partial(Learner, plan, config, layout or Layout.of(config))
    if plan.self_play is None:
        return [make(places, {})]
    pools: dict[str, list[Policy]] = {place.role: [] for place in places}
    return [make([p for p in places if p.role == role], pools) for role in pools]


def _sample(places: Sequence[Place], plan: Recipe) -> Observations:
    """What the learner will see, roughly: `scripted` plays its seat, with a slip now and then."""
    tables = [place.table({other.name: "scripted" for other in place.others}) for place in places]
    env = BatchVecEnv(tables, min(_SAMPLE_GAMES, plan.learning.num_envs), plan.seed, "sample")
    seen, rng = [env.reset()], np.random.default_rng(plan.seed)
    for step in range(_SAMPLE_STEPS):
        turns = [Turn(batch, batch.rows) for batch in env.batches]
        planned, slips = (
            np.concatenate([player.act(turn) for turn in turns])
            for player in (ScriptedPlayer(), RandomPlayer())
        )
        observations = env.play(np.where(rng.random(len(slips)) < 0.1, slips, planned))[0]
        seen.append(observations[step % _SAMPLE_STRIDE :: _SAMPLE_STRIDE])
    return np.concatenate(seen)


def _without_folders(value: Any) -> Any:
    """Only files' names: a policy is shared, and should not tell of its author's folders."""
    if isinstance(value, dict):
        return {key: _without_folders(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value


def _model(plan: Recipe, env: BatchVecEnv | NarrowEnv, blueprint: Blueprint) -> Any:
    settings = plan.learning.model_dump(exclude={"num_envs", "anneal", "final_ent_coef", "caution"})
    # Networks this small lose more to copying than a GPU gains.
    settings |= {"policy_kwargs": {"blueprint": blueprint}, "seed": plan.seed, "device": "cpu"}
    if plan.dqn is None:
        return PPO(ActorCritic, env, rollout_buffer_class=Rollout, **settings)
    return MaskedDQN(
        DuelingPolicy, env, replay_buffer_kwargs={"handle_timeout_termination": False}, **settings
    )
