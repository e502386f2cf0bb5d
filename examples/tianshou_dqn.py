"""Tianshou's DQN in a game's first seat. Needs the `tianshou` extra.

python examples/tianshou_dqn.py [GAME] [ITERATIONS]
"""

import sys

import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, CollectStats, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.utils.net.common import Net
from tianshou.utils.torch_utils import policy_within_training_step

import ot_agents

ENVS = 16


def build(game):
    np.random.seed(0)
    torch.manual_seed(0)
    # With strict=True, an illegal action is an error instead of a forfeit.
    envs = DummyVectorEnv([lambda: ot_agents.make_tianshou_env(game, strict=True)] * ENVS)
    seen, actions = envs.observation_space[0], envs.action_space[0]
    network = Net(state_shape=seen["obs"].shape, action_shape=actions.n, hidden_sizes=[64, 64])
    policy = DiscreteQLearningPolicy(model=network, action_space=actions, eps_training=0.2)
    algorithm = DQN(
        policy=policy,
        optim=AdamOptimizerFactory(lr=1e-3),
        n_step_return_horizon=3,
        target_update_freq=100,
    )
    buffer = VectorReplayBuffer(50_000, ENVS)
    # Exploration noise keeps to the mask. collect(random=True) does not, so it is never used.
    collector = Collector[CollectStats](algorithm, envs, buffer, exploration_noise=True)
    envs.seed(0)
    collector.reset()
    return algorithm, collector


def train(algorithm, collector, iterations):
    for _ in range(iterations):
        with policy_within_training_step(algorithm.policy):
            played = collector.collect(n_step=64 * ENVS)
            for _ in range(32):
                algorithm.update(collector.buffer, sample_size=128)
        ended = f"{len(played.returns)} games ended, {(played.returns > 0).sum()} won"
        print(f"{collector.collect_step:,} decisions: {ended}")
    return collector.collect_step


def main(game="hvt", iterations=20):
    train(*build(game), int(iterations))


if __name__ == "__main__":
    main(*sys.argv[1:])
