"""The ecosystem's own checkers. Any warning that is not named here fails the test."""

import gymnasium as gym
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from stable_baselines3.common.env_checker import check_env as sb3_check_env

from tests.suite.games import env_id, every_game_of_several_seats, every_seat

# The checkers send unmasked actions.
pytestmark = pytest.mark.filterwarnings("ignore::ot_envs.IllegalActionWarning")


@every_seat
@pytest.mark.parametrize("flat", [False, True])
def test_gymnasium_and_sb3_accept_the_env(name, seat, flat):
    check_env(gym.make(env_id(name), seat=seat, flat=flat))
    sb3_check_env(gym.make(env_id(name), seat=seat, flat=flat))


# PettingZoo's advice on style, which its own board and card games draw too.
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably should be")
@pytest.mark.filterwarnings("ignore:We recommend agents to be named")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@every_game_of_several_seats
def test_pettingzoo_accepts_the_env(name):
    api_test(pettingzoo.make("aec", env_id(name)), num_cycles=300)
    seed_test(lambda: pettingzoo.make("aec", env_id(name)))
