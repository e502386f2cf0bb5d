"""A Monte Carlo player for Operators: try each move in many worlds, and take the best.

python examples/monte_carlo.py [GAMES]
ot-envs eval operators --agent red=examples.monte_carlo:MonteCarlo --agent blue=scripted
"""

import sys

import numpy as np

import ot_agents


class MonteCarlo:
    def __init__(self, playouts=32, depth=8):
        self.playouts, self.depth = playouts, depth
        self.judge = ot_agents.load("pretrained", "operators")

    def act(self, turn):
        games, usual = turn.games(), turn.ask("scripted")
        seeds = (turn.uniforms * 2**52).astype(np.int64)
        rows, actions = turn.masks.nonzero()  # each legal move of each game
        starts = games.take(rows)
        tries = [self.play_out(starts, actions, seeds[rows] + i) for i in range(self.playouts)]
        results = np.column_stack(tries)
        # A game's moves all met the same worlds and dice, so luck cancels in their differences.
        gains = results - results[actions == usual[rows]][rows]
        # The best of several noisy means is often just lucky. Take a standard error off each.
        margins = np.full(turn.masks.shape, -np.inf)
        margins[rows, actions] = gains.sum(axis=1) - np.sqrt((gains**2).sum(axis=1))
        return np.where(margins.max(axis=1) > 0, margins.argmax(axis=1), usual)

    def play_out(self, games, actions, seeds):
        """Each mover's prospects, once `scripted` has played on for a few moves after its action.

        A game played to its end is mostly luck, so the trained network's value judges it instead.
        """
        worlds = games.resample(seed=seeds)
        worlds.apply(actions)
        for _ in range(self.depth):
            worlds.apply(worlds.ask("scripted"))
        seen = worlds.observe()
        values = self.judge.values(seen["observation"], seen["action_mask"])  # to the seat to move
        values = np.where(worlds.to_move == games.to_move, values, -values)
        return np.where(
            worlds.is_over, worlds.returns[np.arange(len(games)), games.to_move], values
        )


def main(episodes=1200):
    players = {"red": MonteCarlo(), "blue": "scripted"}
    report = ot_agents.evaluate("operators", players, episodes=int(episodes), mode="elite")
    score = report["seats"]["red"]
    low, high = score["baselines"]["scripted"]["lead_ci95"]
    print(f"wins {score['win_rate']:.1%}; its lead over scripted is {low:+.1%} to {high:+.1%}")
    return score


if __name__ == "__main__":
    main(*sys.argv[1:])
