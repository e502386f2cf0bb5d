"""The trained network against plain masked arithmetic, and against the policy it is saved as."""

import numpy as np
import pytest
import torch

from ot_agents.networks.pointers import find_pointers
from ot_agents.training import network
from ot_agents.training.learner import make_learners
from ot_agents.training.legal_actions import LegalActions
from ot_agents.training.recipe_files import read_recipe
from ot_envs.engine.config import configure
from tests.support import refusal


@pytest.mark.parametrize("sharpness", [1, 1e6])
def test_choices_agree_with_a_masked_softmax(sharpness):
    torch.manual_seed(0)
    masks, logits = torch.rand(50, 329) < 0.05, torch.randn(50, 329) * sharpness
    masks[:, 7], masks[0, :7], masks[0, 8:] = True, False, False  # the first has one move
    choices, masked = LegalActions(masks), logits.masked_fill(~masks, -torch.inf)
    scores = logits[masks].requires_grad_()
    logs = choices.log_softmax(scores)
    assert torch.allclose(logs, masked.log_softmax(dim=1)[masks], atol=1e-5)
    assert choices.best(logs).tolist() == masked.argmax(dim=1).tolist()
    assert torch.equal(choices.of(torch.full((50,), 7), scores), logits[:, 7])
    choices.total(logs.exp() * logs).sum().backward()
    assert scores.grad.isfinite().all()


def test_choices_are_sampled_by_their_chances():
    torch.manual_seed(0)
    choices = LegalActions(np.tile([1, 0, 1, 1], (20_000, 1)))
    taken = choices.sample(torch.tensor([0.2, 0.5, 0.3]).log().repeat(20_000))
    assert (taken.bincount() / 20_000).tolist() == pytest.approx([0.2, 0, 0.5, 0.3], abs=0.015)


@pytest.mark.parametrize("name", ["hvt-ppo", "tactics-ppo"])
def test_the_saved_policy_is_the_trained_one(name, tiny, monkeypatch):
    monkeypatch.setattr(network, "_BFLOAT16", False)
    (learner,) = make_learners(read_recipe(name, tiny(name)))
    actor, env = learner.model.policy, learner.env
    seen = env.reset()
    with torch.no_grad():
        for parameter in actor.parameters():
            parameter.normal_(0, 0.1)
        policy = learner.policy()
        for _ in range(60):
            masks = env.action_masks()
            choices, logs, _ = actor.log_probs_and_values(torch.from_numpy(seen), masks)
            assert np.allclose(policy.probabilities(seen, masks)[masks], logs.exp(), atol=1e-3)
            seen, *_ = env.play(choices.sample(logs).numpy())


def test_a_pointer_pairs_each_action_with_its_own_features():
    config = configure("tactics")
    (pointer,) = find_pointers(config, {"place": ["gain", "cover"]})
    names = list(config.features)
    row = pointer.features[config.actions.index("place_+2-3") - pointer.first_action]
    assert [names[position] for position in row] == ["gain[+2-3]", "cover[+2-3]"]
    for wanted, words in [
        ({"plase": ["gain"]}, ["did you mean 'place'"]),
        ({"place": ["gian"]}, ["did you mean 'gain'"]),
        ({"place": []}, ["no array"]),
        ({"place": ["foes"]}, ["149 actions", "10 entries"]),
    ]:
        with refusal(*words):
            find_pointers(config, wanted)
