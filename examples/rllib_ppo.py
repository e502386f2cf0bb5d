"""RLlib's masked PPO, with one policy for each seat. Needs the `rllib` extra.

python examples/rllib_ppo.py [GAME] [ITERATIONS]
"""

import sys

from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.multi_rl_module import MultiRLModuleSpec
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune.registry import register_env

import ot_agents
import ot_envs


def masked_module():
    network = {"fcnet_hiddens": [64, 64], "fcnet_activation": "relu"}
    return RLModuleSpec(ActionMaskingTorchRLModule, model_config=network)


def build(game):
    """Call this while connected to Ray."""
    seats = ot_envs.new_game(game).seats
    seat = "all" if len(seats) > 1 else None
    # With strict=True, an illegal action is an error instead of a forfeit.
    register_env(game, lambda settings: ot_agents.make_rllib_env(game, **settings))
    config = (
        PPOConfig()
        .environment(game, env_config={"seat": seat, "strict": True}, disable_env_checking=True)
        .env_runners(num_env_runners=1, num_envs_per_env_runner=8)
        .training(train_batch_size_per_learner=1024, minibatch_size=256, num_epochs=4, lr=1e-3)
        .debugging(seed=0)
    )
    if seat is None:
        config.rl_module(rl_module_spec=masked_module())
    else:
        modules = MultiRLModuleSpec(rl_module_specs={name: masked_module() for name in seats})
        config.multi_agent(policies=set(seats), policy_mapping_fn=lambda agent, *_, **__: agent)
        config.rl_module(rl_module_spec=modules)
    return config.build_algo()


def train(algorithm, iterations):
    for _ in range(iterations):
        played = algorithm.train()["env_runners"]
        returns = played.get("agent_episode_returns_mean") or played["episode_return_mean"]
        print(f"{played['num_env_steps_sampled_lifetime']:,.0f} decisions, mean return {returns}")
    return played["num_env_steps_sampled_lifetime"]


def main(game="hvt-duel", iterations=10):
    with ot_agents.ray_cluster("local"):
        algorithm = build(game)
        train(algorithm, int(iterations))
        algorithm.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
