"""TorchRL's PPO on the native batch, in a game's first seat. Needs the `torchrl` extra.

python examples/torchrl_ppo.py [GAME] [ITERATIONS]
"""

import sys

import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import ExplorationType
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import ot_agents

ENVS, STEPS = 512, 16


def build(game):
    torch.manual_seed(0)
    # With strict=True, an illegal action is an error instead of a forfeit.
    env = ot_agents.make_torchrl_env(game, ENVS, strict=True)
    env.set_seed(0)
    features, actions = env.observation_spec["observation"].shape[-1], env.action_spec.n
    actor = ProbabilisticActor(
        TensorDictModule(MLP(features, actions, num_cells=[64, 64]), ["observation"], ["logits"]),
        in_keys={"logits": "logits", "mask": "action_mask"},
        distribution_class=MaskedCategorical,
        default_interaction_type=ExplorationType.RANDOM,
        return_log_prob=True,
    )
    critic = ValueOperator(MLP(features, 1, num_cells=[64, 64]), ["observation"])
    return env, actor, critic


def train(env, actor, critic, iterations):
    advantage = GAE(gamma=1.0, lmbda=0.5, value_network=critic, average_gae=True)
    objective = ClipPPOLoss(actor, critic)
    optimiser = torch.optim.Adam(objective.parameters(), 2e-3)
    size, decisions = ENVS * STEPS, 0
    collector = Collector(env, actor, frames_per_batch=size, total_frames=iterations * size)
    for played in collector:
        with torch.no_grad():
            steps = advantage(played).reshape(-1)
        for rows in torch.randperm(size).split(1024):
            losses = objective(steps[rows])
            optimiser.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimiser.step()
        decisions += size
        returns = steps["next", "reward"][steps["next", "done"]]
        print(f"{decisions:,} decisions: {len(returns)} games ended, {(returns > 0).sum()} won")
    collector.shutdown()
    return decisions


def main(game="hvt", iterations=50):
    train(*build(game), int(iterations))


if __name__ == "__main__":
    main(*sys.argv[1:])
