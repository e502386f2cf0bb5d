"""Loads that run under any release, so they use only what 0.1.0 made public.

As a script, it reads a call from each line of its input, and prints the result.
"""

import json
import sys
import time
from contextlib import redirect_stdout
from functools import cache

import gymnasium as gym
from threadpoolctl import threadpool_limits

import ot_agents
import ot_envs

_load = cache(ot_agents.load)


def save_pretrained(game, path):
    ot_agents.load("pretrained", game, ot_envs.new_game(game).seats[0]).save(path)


def rollout(game, player, episodes, options):
    """Decisions a second."""
    start = time.process_time()
    report = ot_agents.rollout(game, _load(player), episodes=episodes, threads=1, **options)
    return report["decisions"] / (time.process_time() - start)


@cache
def _envs(env_id, options):
    envs = gym.make_vec(env_id, 1024, copy=False, **json.loads(options))
    envs.reset(seed=0)
    return envs


def batch(env_id, options, steps):
    """Steps a second, of a vector env under random play."""
    envs = _envs(env_id, json.dumps(options))
    masks, start = envs.action_masks(), time.process_time()
    for _ in range(steps):
        masks = envs.step(ot_envs.sample_actions(masks, envs.np_random))[0]["action_mask"]
    return steps * envs.num_envs / (time.process_time() - start)


def one_move(game, player, options, repeats):
    """Moves a second, asked one at a time. 0.1.0 had only `probabilities`, with a row given."""
    policy, position, seconds, moves = (
        _load(player),
        ot_envs.new_game(game, seed=0, **options),
        0,
        0,
    )
    while not position.is_over and moves < 40 * repeats:
        seen = [array[None] for array in position.observe().values()]
        if len(position.legal_actions()) > 1:
            start = time.process_time()
            for _ in range(repeats):
                position.ask(policy) if hasattr(position, "ask") else policy.probabilities(*seen)
            seconds, moves = seconds + time.process_time() - start, moves + repeats
        position.apply(int(policy.probabilities(*seen).argmax()))
    return moves / seconds


def train(recipe, out, changes):
    """Seconds, from the call to the saved policy."""
    import torch

    torch.set_num_threads(1)
    run, start = ot_agents.train, time.process_time()
    run(recipe, out, curve={"points": 1, "episodes": 16}, **changes)
    return time.process_time() - start


if __name__ == "__main__":
    threadpool_limits(1)
    for line in sys.stdin:
        name, arguments = json.loads(line)
        with redirect_stdout(sys.stderr):
            result = globals()[name](**arguments)
        print(json.dumps(result), flush=True)
