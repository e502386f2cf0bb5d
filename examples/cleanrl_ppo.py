"""Masked PPO in one file, in the manner of CleanRL, on `gymnasium.make_vec`. Needs only torch.

python examples/cleanrl_ppo.py [ENV_ID] [ITERATIONS]
"""

import sys

import gymnasium as gym
import torch
from torch import nn
from torch.distributions import Categorical

import ot_agents
import ot_envs

ENVS, STEPS, MINIBATCH = 512, 16, 1024
LEARNING_RATE, GAE_LAMBDA, CLIP, ENTROPY = 2e-3, 0.5, 0.2, 0.01


class Agent(nn.Module):
    def __init__(self, features, actions):
        super().__init__()
        self.actor, self.critic = (
            nn.Sequential(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, outputs))
            for outputs in (actions, 1)
        )

    def forward(self, observations, masks):
        logits = self.actor(observations).masked_fill(masks == 0, -1e9)
        return Categorical(logits=logits), self.critic(observations).squeeze(-1)

    @torch.no_grad()
    def play(self, seen):
        """The best legal actions. As a function of the observation, this is an ot-envs player."""
        return self(*tensors(seen))[0].logits.argmax(-1).numpy()


def tensors(seen):
    return torch.from_numpy(seen["observation"]), torch.from_numpy(seen["action_mask"])


def train(env_id, iterations):
    torch.manual_seed(0)
    # Under SameStep every step is a real decision. The default mode spends one on each reset.
    envs = gym.make_vec(env_id, ENVS, autoreset_mode="SameStep", strict=True)
    seen, _ = envs.reset(seed=0)
    agent = Agent(seen["observation"].shape[1], envs.single_action_space.n)
    optimiser = torch.optim.Adam(agent.parameters(), LEARNING_RATE)

    for _ in range(iterations):
        steps, advantages = [], []
        with torch.no_grad():
            for _ in range(STEPS):
                inputs = tensors(seen)
                choice, value = agent(*inputs)
                action = choice.sample()
                seen, reward, over, _, _ = envs.step(action.numpy())
                outcome = torch.from_numpy(reward).float(), torch.from_numpy(~over)
                steps.append((*inputs, action, choice.log_prob(action), value, *outcome))
            # Games end and are never truncated, so nothing is discounted.
            next_value, advantage = agent(*tensors(seen))[1], 0
            for *_, value, reward, running in reversed(steps):
                advantage = reward - value + running * (next_value + GAE_LAMBDA * advantage)
                advantages.insert(0, advantage)
                next_value = value

        observations, masks, actions, logs, values, *_ = map(torch.cat, zip(*steps, strict=True))
        advantages = torch.cat(advantages)
        targets = advantages + values
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        for rows in torch.randperm(ENVS * STEPS).split(MINIBATCH):
            choice, value = agent(observations[rows], masks[rows])
            ratio = (choice.log_prob(actions[rows]) - logs[rows]).exp()
            clipped = ratio.clamp(1 - CLIP, 1 + CLIP)
            gain = torch.min(ratio * advantages[rows], clipped * advantages[rows])
            loss = 0.5 * (value - targets[rows]) ** 2 - gain - ENTROPY * choice.entropy()
            optimiser.zero_grad()
            loss.mean().backward()
            optimiser.step()
    return agent


def main(env_id="ot_envs/HVT-v0", iterations=60):
    agent = train(env_id, int(iterations))
    seat = ot_envs.new_game(env_id).seats[0]
    score = ot_agents.evaluate(env_id, {seat: agent.play}, optimum=False)["seats"][seat]
    print(
        f"wins {score['win_rate']:.1%}; random wins {score['baselines']['random']['win_rate']:.1%}"
    )
    return score


if __name__ == "__main__":
    main(*sys.argv[1:])
