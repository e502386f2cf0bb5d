"""Cloning the first seat's play from a Minari dataset. Needs the `data` extra, and torch.

ot-envs rollout hvt --agent scripted --episodes 2000 --dataset hvt/scripted-v0
python examples/behaviour_cloning.py hvt/scripted-v0
"""

import sys

import minari
import numpy as np
import torch
from torch import nn

import ot_agents

SEAT = 0


def decisions(dataset):
    """The seat's observations, masks and actions. An episode has one more state than actions."""
    columns = []
    for episode in dataset.iterate_episodes():
        mine = np.flatnonzero(episode.infos["to_move"] == SEAT)
        seen = episode.observations
        columns.append(
            (seen["observation"][mine], seen["action_mask"][mine], episode.actions[mine])
        )
    return [torch.from_numpy(np.concatenate(column)) for column in zip(*columns, strict=True)]


def clone(observations, masks, actions, updates=1500):
    torch.manual_seed(0)
    network = nn.Sequential(
        nn.Linear(observations.shape[1], 128), nn.ReLU(), nn.Linear(128, masks.shape[1])
    )
    optimiser = torch.optim.Adam(network.parameters(), 3e-3)
    for rows in torch.randint(len(actions), (updates, 256)):
        logits = network(observations[rows]).masked_fill(masks[rows] == 0, -1e9)
        optimiser.zero_grad()
        nn.functional.cross_entropy(logits, actions[rows]).backward()
        optimiser.step()

    def player(seen):
        logits = network(torch.from_numpy(seen["observation"])).detach().numpy()
        return np.where(seen["action_mask"], logits, -np.inf).argmax(axis=1)

    return player


def main(name):
    dataset = minari.load_dataset(name)
    about = dataset.storage.metadata["ot_envs"]
    seat, player = about["seats"][SEAT], clone(*decisions(dataset))
    settings = about["options"] | {"pack": dataset.env_spec.kwargs.get("pack")}
    report = ot_agents.evaluate(about["game"], {seat: player}, optimum=False, **settings)
    score = report["seats"][seat]
    print(
        f"wins {score['win_rate']:.1%}; random wins {score['baselines']['random']['win_rate']:.1%}"
    )
    return score


if __name__ == "__main__":
    main(*sys.argv[1:])
