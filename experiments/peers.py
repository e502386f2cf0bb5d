"""Other suites under a random legal policy. Each runner plays a while and returns its decisions."""

import random
from collections.abc import Callable

Runner = Callable[[], int]


def pgx_leduc(games: int, steps: int = 64) -> Runner:
    """Pgx at its best: sampling, step and autoreset for many steps in one compiled call."""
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

    play = jax.jit(lambda state, key: jax.lax.scan(decide, state, jax.random.split(key, steps))[0])
    state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(0), games))

    def run() -> int:
        nonlocal state
        state = jax.block_until_ready(play(state, jax.random.PRNGKey(random.getrandbits(31))))
        return games * steps

    return run


def open_spiel(name: str, games: int = 20) -> Runner:
    """OpenSpiel's state API, with an observation at each decision. Chance moves are not counted."""
    import pyspiel

    game = pyspiel.load_game(name)

    def run() -> int:
        decisions = 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    outcomes, chances = zip(*state.chance_outcomes(), strict=True)
                    state.apply_action(random.choices(outcomes, chances)[0])
                else:
                    state.observation_tensor()
                    state.apply_action(random.choice(state.legal_actions()))
                    decisions += 1
        return decisions

    return run
