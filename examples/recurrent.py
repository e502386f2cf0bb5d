"""A player with memory: a GRU that learns a solo game on a batch, by actor-critic. Needs torch.

python examples/recurrent.py [GAME] [ITERATIONS]
"""

import sys

import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import ot_agents
import ot_envs

GAMES, MEMORY, LEARNING_RATE, GAE_LAMBDA, ENTROPY = 512, 64, 5e-3, 0.5, 0.01


class Network(nn.Module):
    def __init__(self, features, actions):
        super().__init__()
        self.read = nn.Sequential(nn.Linear(features, MEMORY), nn.ReLU())
        self.remember = nn.GRUCell(MEMORY, MEMORY)
        self.head = nn.Linear(2 * MEMORY, actions + 1)

    def forward(self, observations, masks, memory):
        """The logits, the value and the new memory."""
        seen = self.read(torch.from_numpy(observations))
        memory = self.remember(seen, memory)
        out = self.head(torch.hstack([seen, memory]))
        return out[:, :-1].masked_fill(torch.from_numpy(masks == 0), -1e9), out[:, -1], memory


def loss_of(network, games):
    """Play the games to their ends. The gradient flows back through each one's memory."""
    memory, steps = torch.zeros(len(games), MEMORY), []
    while len(games):
        logits, values, memory = network(*games.observe().values(), memory)
        choice = Categorical(logits=logits, validate_args=False)
        games.apply(actions := choice.sample())
        running, rewards = torch.from_numpy(~games.is_over), torch.tensor(games.returns[:, 0])
        steps.append((choice.log_prob(actions), choice.entropy(), values, rewards.float(), running))
        games, memory = games.take(running), memory[running]

    loss, later = 0, torch.zeros(0)
    for logs, entropy, values, targets, running in reversed(steps):
        targets[running] = later
        errors = targets - values
        loss += (0.5 * errors**2 - errors.detach() * logs - ENTROPY * entropy).sum()
        later = (values + GAE_LAMBDA * errors).detach()
    return loss / GAMES


def train(name, iterations):
    torch.manual_seed(0)
    game = ot_envs.new_game(name)
    network = Network(len(game.features), len(game.actions))
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    for iteration in range(iterations):
        optimiser.zero_grad()
        loss_of(network, ot_envs.new_games(name, GAMES, seed=iteration * GAMES)).backward()
        optimiser.step()
    return network


class Recurrent:
    """The trained network as a player. It keeps a memory for each game that is under way."""

    def __init__(self, network):
        self.network, self.memories = network, {}

    @torch.no_grad()
    def act(self, turn):
        episodes, blank = turn.episodes.tolist(), np.zeros(MEMORY, np.float32)
        memory = np.stack([self.memories.get(episode, blank) for episode in episodes])
        logits, _, memory = self.network(turn.observations, turn.masks, torch.from_numpy(memory))
        self.memories.update(zip(episodes, memory.numpy(), strict=True))
        return logits.argmax(dim=1)

    def games_ended(self, episodes, returns):
        for episode in episodes.tolist():
            self.memories.pop(episode, None)


def main(name="hvt", iterations=200):
    player = Recurrent(train(name, int(iterations)))
    (score,) = ot_agents.evaluate(name, player, optimum=False)["seats"].values()
    chance = score["baselines"]["random"]["win_rate"]
    print(f"wins {score['win_rate']:.1%}; random wins {chance:.1%}")
    return player, score


if __name__ == "__main__":
    main(*sys.argv[1:])
