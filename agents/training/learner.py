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
from ..networks.trained_on import describe_game
from ..players.loading import load, seat_players
from ..reporting.report import Report
from ..rollouts.episodes import play_episodes
from ..rollouts.scores import tally
from .dqn import DuelingPolicy, MaskedDQN
from .imitation import imitate
from .mix import MixEntry, config_of, mix_of
from .narrow_env import NarrowEnv
from .network import NetworkSpec
from .pool import PoolPlayer
from .ppo import PPO, ActorCritic, RolloutBuffer
from .recipe import Recipe
from .vec_env import BatchVecEnv, Matchup

_SAMPLE_GAMES, _SAMPLE_STEPS, _SAMPLE_STRIDE = 256, 256, 8


class Learner:
    """It plays each of `entries` in that one's share of its games."""

    def __init__(
        self,
        recipe: Recipe,
        config: Config,
        layout: Layout,
        entries: Sequence[MixEntry],
        pools: Mapping[str, list[Policy]],
    ) -> None:
        self._recipe, self._entries = recipe, entries
        self.config, self.layout = config, layout
        self.role = entries[0].role
        # The seat that its curve is scored in.
        own = next(seat.name for seat in config.seats if not pools or seat.role == self.role)
        self.seat = config.seat_names[config.seat_index(recipe.seat or own)]
        self.snapshots = pools.get(self.role, [])
        self.curve: list[Report] = []
        self.baselines: dict[str, float] = {}  # the built-in players' win rates in its seat
        self.pool_players: list[PoolPlayer] = []
        opponents = "scripted" if recipe.self_play else recipe.opponents
        self._curve_opponents = seat_players(config, opponents)
        self._teachers = [Lineup(each.config, [each.seat], load(each.teacher)) for each in entries]

        narrow, with_mask = layout != Layout.of(config), recipe.dqn is not None
        seated = [self._opponents(entry, pools) for entry in entries]
        players = (player for by_seat in seated for player in by_seat.values())
        self.needs_history = any(getattr(player, "needs_history", False) for player in players)
        env = BatchVecEnv(
            list(map(_matchup, entries, seated)),
            recipe.learning.num_envs,
            recipe.seed,
            f"train:{self.role}",
            with_mask=with_mask and not narrow,
        )
        self.env = NarrowEnv(env, layout, with_mask=with_mask) if narrow else env
        pointers = find_pointers(config, recipe.network.pointers, layout)
        sample = _sample(entries, recipe)[:, : len(layout.features)]
        spec = NetworkSpec(recipe.network, pointers, sample)
        self.model = _model(recipe, self.env, spec)

    def learn(self, done: float, logger: Logger) -> None:
        """Play one rollout and learn from it, when that share of the run is done."""
        recipe, model, settings = self._recipe, self.model, self._recipe.learning
        model.set_logger(logger)
        model.lr_schedule = FloatSchedule(settings.learning_rate * (1 - done * settings.anneal))
        copied = model.num_timesteps / recipe.imitation.steps if recipe.imitation else 1
        if recipe.dqn:
            exploring = 0 if recipe.imitation else 1 - done / recipe.dqn.exploration_fraction
            model.epsilon = max(exploring, recipe.dqn.exploration_final_eps)
            model.teacher = self._labels if copied < 1 else None
            model.cql_alpha = recipe.dqn.caution
        elif recipe.imitation and copied < 1:
            rate = recipe.imitation.learning_rate * (1 - copied * settings.anneal)
            imitate(model, self._labels, recipe.imitation, rate)
            return
        else:
            assert recipe.ppo
            model.ent_coef = recipe.ppo.entropy_at(done)
        model.learn(settings.rollout, reset_num_timesteps=False, log_interval=None)

    def policy(self, **notes: Any) -> Policy:
        recipe, scorer = self._recipe, self.model.policy.scorer
        saved = _without_folders(recipe.model_dump(mode="json", exclude_none=True))
        notes = {"recipe": saved, "steps": self.model.num_timesteps, **notes}
        manifest = Manifest.of(
            self.config,
            {entry.role for entry in self._entries},
            self.layout,
            activation=recipe.network.activation,
            pointers=scorer.pointers,
            temperature=recipe.temperature,
            training=notes | describe_game(self.config),
        )
        return Policy(manifest, scorer.layers())

    def score(self, player: PlayerLike) -> Report:
        """On episodes of their own, which neither training nor `eval` deals."""
        config, recipe = self.config, self._recipe
        players = self._curve_opponents | {self.seat: player}
        lineup = Lineup(config, range(len(config.seats)), players)
        chunks = play_episodes(config, lineup, recipe.curve.episodes, recipe.seed, "curve")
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

    def _opponents(
        self, entry: MixEntry, pools: Mapping[str, list[Policy]]
    ) -> dict[str, PlayerLike]:
        if not (shares := self._recipe.self_play):
            rivals = seat_players(entry.config, entry.opponents)
            return {other.name: rivals[other.name] for other in entry.others}
        games = self._recipe.learning.num_envs
        by_role = {role: PoolPlayer(pool, shares, games) for role, pool in pools.items()}
        self.pool_players += by_role.values()
        return {other.name: by_role[other.role] for other in entry.others}


def make_learners(
    recipe: Recipe, layout: Layout | None = None, pack: Path | None = None
) -> list[Learner]:
    """One for the recipe's seat or, in self-play, one for each role.

    A resumed run gives the `layout` and the built-in `pack` that it began with.
    """
    config, entries = config_of(recipe.game, recipe.options, pack), mix_of(recipe, pack)
    make = partial(Learner, recipe, config, layout or Layout.of(config))
    if recipe.self_play is None:
        return [make(entries, {})]
    pools: dict[str, list[Policy]] = {entry.role: [] for entry in entries}
    return [make([each for each in entries if each.role == role], pools) for role in pools]


def _matchup(entry: MixEntry, opponents: Mapping[str, PlayerLike]) -> Matchup:
    seat = entry.config.seat_names[entry.seat]
    return Matchup(entry.config, seat, opponents or None, entry.share)


def _sample(entries: Sequence[MixEntry], recipe: Recipe) -> Observations:
    """What the learner will see, roughly: `scripted` plays its seat, with a slip now and then."""
    matchups = [_matchup(each, {seat.name: "scripted" for seat in each.others}) for each in entries]
    env = BatchVecEnv(matchups, min(_SAMPLE_GAMES, recipe.learning.num_envs), recipe.seed, "sample")
    seen, rng = [env.reset()], np.random.default_rng(recipe.seed)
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


def _model(recipe: Recipe, env: BatchVecEnv | NarrowEnv, spec: NetworkSpec) -> Any:
    ours = {"num_envs", "anneal", "final_ent_coef", "caution"}  # the other keys are SB3's
    settings = recipe.learning.model_dump(exclude=ours)
    # Networks this small lose more to copying than a GPU gains.
    settings |= {"policy_kwargs": {"spec": spec}, "seed": recipe.seed, "device": "cpu"}
    if recipe.dqn is None:
        return PPO(ActorCritic, env, rollout_buffer_class=RolloutBuffer, **settings)
    return MaskedDQN(
        DuelingPolicy, env, replay_buffer_kwargs={"handle_timeout_termination": False}, **settings
    )
