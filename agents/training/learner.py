"""One network in training, with its games."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import FloatSchedule

from ot_envs import InputError
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints, Observations, Rewards
from ot_envs.engine.players import Lineup, PlayerLike, RandomPlayer, ScriptedPlayer, ask
from ot_envs.engine.sampling import pick_legal

from ..networks.encoders import read_directly
from ..networks.layout import Layout
from ..networks.manifest import Manifest
from ..networks.policy import Policy
from ..networks.trained_on import describe_game
from ..players.loading import Agents, seat_players
from ..players.torch_module import ModulePlayer, check_module
from ..reporting.report import Report
from ..rollouts.episodes import play_episodes
from ..rollouts.scores import mean_interval, score_of
from .architecture import Architecture
from .dqn import DuelingPolicy, MaskedDQN
from .env import TrainingEnv
from .lanes import Lanes, Pools
from .mix import MixEntry, config_of, mix_of
from .ppo import PPO, ActorCritic, RolloutBuffer
from .recipe import Imitation, Recipe
from .rewards import with_rewards
from .start import starting_policy
from .steering import LARGE, Relay, Steering
from .teaching import Teachers
from .trunk import NetworkSpec
from .vec_env import Matchup
from .warm_up import fit_values, imitate

_SAMPLE_GAMES, _SAMPLE_STEPS, _SAMPLE_STRIDE = 256, 256, 8
_VALUE_SHARE, _VALUE_STEPS = 0.1, 500_000  # of a run, and at most, to fit a critic that is new


class Learner:
    """It plays each of `entries` in that one's share of its games.

    A resumed run gives the `shape` that it had, and then restores the weights. A `start`
    takes the place of the recipe's.
    """

    def __init__(
        self,
        recipe: Recipe,
        config: Config,
        layout: Layout,
        entries: Sequence[MixEntry],
        pools: Pools,
        steering: Steering,
        shape: Architecture | None = None,
        start: Policy | None = None,
    ) -> None:
        self._recipe, self._module = recipe, steering.module
        self._is_shaped = bool(recipe.rewards or steering.shaping)
        self.config, self.layout, self.entries = config, layout, entries
        self.role = entries[0].role
        # The seat that its curve is scored in.
        own = next(seat.name for seat in config.seats if not pools or seat.role == self.role)
        self.seat = config.seat_names[seat := config.seat_index(recipe.seat or own)]
        self.snapshots: list[Policy | ModulePlayer] = pools.get(self.role, [])
        self.curve: list[Report] = []
        self.baselines: dict[str, float] = {}  # the built-in players' win rates in its seat
        opponents = "scripted" if recipe.self_play else recipe.opponents
        self._curve_opponents = seat_players(config, opponents)

        self.env = TrainingEnv(
            [
                _matchup(each, "scripted" if recipe.self_play else each.opponents)
                for each in entries
            ],
            recipe.learning.num_envs,
            recipe.seed,
            f"train:{self.role}",
            layout,
            with_mask=recipe.dqn is not None,
            shaping=with_rewards(config, recipe.rewards, steering.shaping),
        )
        self.lanes = Lanes(self.env, recipe, entries, pools) if recipe.vary or pools else None
        self._teachers = Teachers(self.env, entries, recipe.imitation or Imitation(steps=0))

        start = None if shape else start or starting_policy(recipe, config, seat)
        self.shape = shape or (
            Architecture.of_policy(start, recipe)
            if start
            else Architecture.of_recipe(recipe, config, layout)
        )
        self._manifest = self._describe()
        self.model = self._build(steering)
        self.relay = Relay(steering.callback, self.model)
        self.value_steps = 0  # the first so many decisions train the critic alone
        if start and not self.model.policy.load_weights(start):
            self.value_steps = min(round(recipe.steps * _VALUE_SHARE), _VALUE_STEPS)

    def learn(self, done: float, logger: Logger) -> None:
        """Play one rollout and learn from it, when that share of the run is done."""
        recipe, model, settings = self._recipe, self.model, self._recipe.learning
        if self.lanes:
            self.lanes.turn_over(model.num_timesteps // settings.rollout)
        model.set_logger(logger)
        model.lr_schedule = FloatSchedule(settings.learning_rate * (1 - done * settings.anneal))
        copying = recipe.imitation.steps if recipe.imitation else 0
        copied = model.num_timesteps / copying if copying else 1
        if recipe.dqn:
            is_new = not (recipe.imitation or recipe.start)
            exploring = is_new * (1 - done / recipe.dqn.exploration_fraction)
            model.epsilon = max(exploring, recipe.dqn.exploration_final_eps)
            model.teacher = self._labels if copied < 1 else None
            model.cql_alpha = recipe.dqn.caution
        elif recipe.imitation and copied < 1:
            model.teacher = self._teachers
            imitate(model, self.relay, recipe.imitation, 1 - copied * settings.anneal)
            return
        elif model.num_timesteps < self.value_steps:
            fit_values(model, self.relay)
            return
        else:
            assert recipe.ppo
            model.ent_coef = recipe.ppo.entropy_at(done)
            model.policy.pull = recipe.imitation.pull_at(done) if recipe.imitation else 0
            model.teacher = self._teachers.now_and_then if model.policy.pull else None
        model.learn(settings.rollout, self.relay, reset_num_timesteps=False, log_interval=None)

    def policy(self, **notes: Any) -> Policy | ModulePlayer:
        saved = _without_folders(self._recipe.as_saved())
        notes = {"recipe": saved, "steps": self.model.num_timesteps, **notes}
        notes |= {"shaped": True} if self._is_shaped else {}
        manifest = self._manifest.model_copy(
            update={"training": notes | describe_game(self.config)}
        )
        if self._module:
            return ModulePlayer(manifest, self._module)
        return Policy(manifest, **self.model.policy.layers())

    def score(self, player: PlayerLike) -> Report:
        """With its lead over `scripted`, on episodes which neither training nor `eval` deals."""
        returns = self._usual_returns if player == "scripted" else self._returns(player)
        lead, ci95 = mean_interval((returns > 0) * 1.0 - (self._usual_returns > 0))
        return score_of(returns) | {"lead": lead, "lead_ci95": ci95}

    @cached_property
    def _usual_returns(self) -> Rewards:
        return self._returns("scripted")

    def _returns(self, player: PlayerLike) -> Rewards:
        config, recipe = self.config, self._recipe
        players = self._curve_opponents | {self.seat: player}
        lineup = Lineup(config, range(len(config.seats)), players)
        chunks = play_episodes(config, lineup, recipe.curve.episodes, recipe.seed, "curve")
        return np.concatenate([chunk.returns[:, config.seat_index(self.seat)] for chunk in chunks])

    def _describe(self) -> Manifest:
        wiring = self.shape.model_dump(include={"activation", "pointers", "encoders", "value"})
        if self._module:
            wiring = {"activation": None, "value": "module"}
        roles, temperature = {entry.role for entry in self.entries}, self._recipe.temperature
        return Manifest.of(self.config, roles, self.layout, temperature=temperature, **wiring)

    def _build(self, steering: Steering) -> Any:
        recipe, shape, layout = self._recipe, self.shape, self.layout
        ours = {"num_envs", "anneal", "final_ent_coef", "caution"}  # the other keys are SB3's
        settings = recipe.learning.model_dump(exclude=ours)
        settings["seed"] = recipe.seed
        if self._module:
            if not check_module(self._module, *layout.widths):
                raise InputError("to be trained, a module must return both logits and values")
            weights = sum(each.numel() for each in self._module.parameters())
            settings["policy_kwargs"] = {"spec": self._module}
        else:
            direct = np.arange(len(layout.features))
            if shape.reads_entities:
                direct = read_directly(self.config, layout, shape.encoders)
            widths = np.array([len(direct), *shape.layers, len(layout.actions)])
            weights = widths[:-1] @ widths[1:]
            sample = _sample(self.entries, recipe, layout)
            settings["policy_kwargs"] = {"spec": NetworkSpec(shape, sample, direct)}
        settings["device"] = steering.device_for(weights)
        if recipe.dqn:
            settings["replay_buffer_kwargs"] = {"handle_timeout_termination": False}
            return MaskedDQN(DuelingPolicy, self.env, **settings)
        model = PPO(ActorCritic, self.env, rollout_buffer_class=RolloutBuffer, **settings)
        model.manifest = None if self._module or weights >= LARGE else self._manifest
        return model

    def _labels(self) -> Ints:
        """The teachers' moves. Where the network lacks one, any that it has will do."""
        targets = self._teachers()
        labels, lacking = targets.argmax(axis=1), ~targets.any(axis=1)
        noise = np.random.random(lacking.sum())
        labels[lacking] = pick_legal(self.env.action_masks()[lacking], noise)
        return np.asarray(labels)


def make_learners(
    recipe: Recipe,
    steering: Steering | None = None,
    layout: Layout | None = None,
    pack: Path | None = None,
    shapes: Mapping[str, Architecture] | None = None,
) -> list[Learner]:
    """One for the recipe's seat or, in self-play, one for each role.

    A resumed run gives the `layout`, the built-in `pack` and the `shapes` that it began with.
    """
    config, entries = config_of(recipe.game, recipe.options, pack), mix_of(recipe, pack)
    steering, layout = steering or Steering(), layout or Layout.of(config)
    pools, groups = _pools_and_groups(recipe, entries)
    has_exploiters = recipe.self_play and recipe.self_play.exploiter
    if steering.module and (recipe.dqn or recipe.start or len(groups) > 1 or has_exploiters):
        raise InputError(
            "a module is trained by PPO, for one role, from the weights that it has, "
            "and without exploiters"
        )
    return [
        Learner(recipe, config, layout, own, pools, steering, (shapes or {}).get(own[0].role))
        for own in groups
    ]


def _pools_and_groups(
    recipe: Recipe, entries: list[MixEntry]
) -> tuple[Pools, list[list[MixEntry]]]:
    """Each role's pool, and each network's entries."""
    roles = list(dict.fromkeys(entry.role for entry in entries))
    if not recipe.self_play:
        return {}, [entries]
    if recipe.self_play.one_network:
        shared: list[Any] = []
        return dict.fromkeys(roles, shared), [entries]
    return {role: [] for role in roles}, [[e for e in entries if e.role == role] for role in roles]


def _matchup(entry: MixEntry, opponents: Agents) -> Matchup:
    players = seat_players(entry.config, opponents)
    others = {seat.name: players[seat.name] for seat in entry.others}
    return Matchup(entry.config, entry.config.seat_names[entry.seat], others or None, entry.share)


def _sample(entries: Sequence[MixEntry], recipe: Recipe, layout: Layout) -> Observations:
    """What the learner will see, roughly: `scripted` plays its seat, with a slip now and then."""
    matchups = [_matchup(entry, "scripted") for entry in entries]
    games = min(_SAMPLE_GAMES, recipe.learning.num_envs)
    env = TrainingEnv(matchups, games, recipe.seed, "sample", Layout.of(entries[0].config))
    if recipe.vary:
        Lanes(env, recipe, entries, {})
    seen, rng = [env.reset()], np.random.default_rng(recipe.seed)
    actions, players = np.empty((2, games), np.int64), (ScriptedPlayer(), RandomPlayer())
    for step in range(_SAMPLE_STEPS):
        for _, batch, rows in env.groups():
            actions[:, rows] = [ask(player, batch, rows) for player in players]
        observations = env.play(np.where(rng.random(games) < 0.9, actions[0], actions[1]))[0]
        seen.append(observations[step % _SAMPLE_STRIDE :: _SAMPLE_STRIDE])
    return np.concatenate([each[:, : len(layout.features)] for each in seen])


def _without_folders(value: Any) -> Any:
    """Only files' names: a policy is shared, and should not tell of its author's folders."""
    if isinstance(value, dict):
        return {key: _without_folders(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
