"""Other suites under a random legal policy, each driven the fastest way that we know."""

from random import choice, getrandbits, random

import gymnasium as gym
import numpy as np

import ot_envs

from .timing import Contestant


def pgx_leduc(games: int, steps: int = 32) -> Contestant:
    """Sampling, step and autoreset for many steps in one compiled call."""
    import jax
    import jax.numpy as jnp
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("leduc_holdem")
    step = jax.vmap(auto_reset(env.step, env.init))

    def decide(state, key):
        pick, deal = jax.random.split(key)
        running = jnp.cumsum(state.legal_action_mask, axis=1)
        ticket = jax.random.uniform(pick, (games, 1)) * running[:, -1:]
        return step(state, (running <= ticket).sum(axis=1), jax.random.split(deal, games)), None

    scan = jax.jit(lambda state, key: jax.lax.scan(decide, state, jax.random.split(key, steps))[0])
    state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), games))

    def play() -> int:
        nonlocal state
        state = jax.block_until_ready(scan(state, jax.random.PRNGKey(getrandbits(31))))
        return games * steps

    return Contestant(play, state.observation[0].size, f"{games:,} envs")


def envpool_leduc(games: int) -> Contestant:
    """It has no sampler of its own, so it borrows ours."""
    import envpool

    envs = envpool.make("LeducHoldem-v1", "gymnasium", num_envs=games, num_threads=1)
    observations, info = envs.reset()
    rng, resetting = np.random.default_rng(0), 0

    def play() -> int:
        nonlocal info, resetting
        _, _, over, _, info = envs.step(ot_envs.sample_actions(info["legal_action_mask"], rng))
        decisions, resetting = games - resetting, np.count_nonzero(over)
        return int(decisions)

    return Contestant(play, observations[0].size, f"{games:,} envs")


def open_spiel(name: str, games: int, *, even_chances: bool) -> Contestant:
    """The state API. Where all of a game's chances are even, it is spared listing them."""
    import pyspiel

    game = pyspiel.load_game(name)

    def play() -> int:
        decisions = 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                if not state.is_chance_node():
                    state.observation_tensor()
                    state.apply_action(choice(state.legal_actions()))
                    decisions += 1
                elif even_chances:
                    state.apply_action(choice(state.legal_actions()))
                else:
                    state.apply_action(pyspiel.sample_action(state.chance_outcomes(), random())[0])
        return decisions

    return Contestant(play, game.observation_tensor_size())


def rlcard_leduc(games: int = 20) -> Contestant:
    import rlcard

    env = rlcard.make("leduc-holdem")

    def play() -> int:
        decisions = 0
        for _ in range(games):
            state, _ = env.reset()
            while not env.is_over():
                state, _ = env.step(choice(list(state["legal_actions"])))
                decisions += 1
        return decisions

    return Contestant(play, env.state_shape[0][0])


def blackjack(steps: int = 100) -> Contestant:
    env = gym.make("Blackjack-v1", disable_env_checker=True)
    observation, _ = env.reset(seed=0)

    def play() -> int:
        for _ in range(steps):
            if env.step(getrandbits(1))[2]:
                env.reset()
        return steps

    return Contestant(play, len(observation))
