"""The trained network against plain masked arithmetic, and against the policy it is saved as."""

import numpy as np
import pytest
import torch

import ot_agents
import ot_envs
from ot_agents.networks.pointers import find_pointers
from ot_agents.networks.policy import Policy
from ot_agents.training import mlp
from ot_agents.training.dqn import DuelingPolicy
from ot_agents.training.learner import make_learners
from ot_agents.training.legal_actions import LegalActions
from ot_agents.training.ppo import Choices
from ot_agents.training.recipe_files import read_recipe
from ot_envs.engine.config import configure
from ot_envs.engine.networks.forward import sample_from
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


PLAIN = {"embed": None, "embedding": 0, "layers": [48, 32], "pointers": {}}
OPTIONS = {"operators": {"variants": ["renegades"]}}  # which has a draft
ENTITIES = {"embedding": 16, "layers": [48, 32], "pointers": {}}


def random_learner(name, network, tiny, **changes):
    """With weights that leave no part of the network idle."""
    plan = read_recipe(name, tiny(name) | {"network": network, "vary": None} | changes)
    learner = make_learners(plan)[0]
    torch.manual_seed(0)
    for parameter in learner.model.policy.parameters():
        parameter.data.add_(torch.randn_like(parameter), alpha=0.02)
    return learner


def real_positions(name, count):
    """From whole games, in which `scripted` and `random` take turns."""
    seen, rows = [], 0
    while rows < count:
        games = ot_envs.new_games(name, 16, seed=rows, **OPTIONS.get(name, {}))
        while len(games := games.take(~games.is_over)):
            seen.append(games.observe().values())
            rows += len(games)
            games.apply(games.ask("scripted" if len(seen) % 4 else "random"))
    return [np.concatenate(column) for column in zip(*seen, strict=True)]


def in_torch(actor, observations, masks):
    """Probabilities and values."""
    shares = np.zeros(masks.shape, np.float32)
    with torch.no_grad():
        if isinstance(actor, DuelingPolicy):
            legal, q = actor.q_net(torch.tensor(np.hstack([observations, masks])))
            logs, values = legal.log_softmax(q), legal.of(legal.best(q), q)
        else:
            _, logs, values = actor.log_probs_and_values(torch.tensor(observations), masks)
    shares[masks > 0] = logs.exp()
    return shares, values.flatten().numpy()


@pytest.mark.parametrize(
    ("name", "game", "network"),
    [
        ("hvt-all-ppo", "hvt-duel", ENTITIES),
        ("operators-ppo", "operators", ENTITIES),
        ("phobos-ppo", "phobos", ENTITIES),
        ("tactics-ppo", "tactics", ENTITIES),
        ("hvt-ppo", "hvt", PLAIN | {"pointers": {"deploy": ["team"]}, "activation": "tanh"}),
        ("hvt-dqn", "hvt", ENTITIES | {"activation": "tanh"}),
        ("hvt-dqn", "hvt", PLAIN),
    ],
)
def test_torch_the_compiled_pass_and_onnx_agree(name, game, network, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(mlp, "_BFLOAT16", False)
    learner, seen = random_learner(name, network, tiny), real_positions(game, 10_000)
    learner.policy().save(tmp_path / "policy.safetensors")
    policy = ot_agents.load(tmp_path)
    shares, values = in_torch(learner.model.policy, *seen)
    assert values.std() > 0.005
    for player in (policy, ot_agents.load(ot_agents.export(policy, tmp_path / "policy.onnx"))):
        np.testing.assert_allclose(player.probabilities(*seen), shares, atol=1e-5, rtol=0)
        np.testing.assert_allclose(player.values(*seen), values, atol=1e-5, rtol=0)


@pytest.mark.parametrize("network", [PLAIN, ENTITIES])
def test_bfloat16_changes_little(network, tiny, monkeypatch):
    actor, seen = random_learner("hvt-ppo", network, tiny).model.policy, real_positions("hvt", 99)
    results = []
    for is_on in (False, True):
        monkeypatch.setattr(mlp, "_BFLOAT16", is_on)
        results.append(in_torch(actor, *seen)[0])
    assert 0 < np.abs(results[0] - results[1]).max() < 0.02


def test_ppo_plays_by_the_probabilities_that_it_learns_from(tiny, monkeypatch):
    monkeypatch.setattr(mlp, "_BFLOAT16", False)
    learner = random_learner("hvt-ppo", ENTITIES, tiny)
    observations, masks = (each[:1].repeat(20_000, axis=0) for each in real_positions("hvt", 1))
    for encoder in learner.model.policy.scorer.encoders:
        encoder.queries.apply(lambda m: hasattr(m, "bias") and m.bias.data.normal_(0, 0.3))
    shares = in_torch(learner.model.policy, observations, masks)[0][0]
    uniforms = np.random.default_rng(0).random(len(masks))
    actions, logs = sample_from(learner.policy().network, observations, masks, uniforms)
    assert np.ptp(shares[shares > 0]) > 0.1
    assert np.bincount(actions, minlength=len(shares)) / len(masks) == pytest.approx(
        shares, abs=0.015
    )
    assert np.allclose(np.exp(logs), shares[actions], atol=1e-5)


@pytest.mark.parametrize("name", ["hvt-all-ppo", "operators-ppo", "phobos-ppo", "tactics-ppo"])
def test_the_order_of_a_set_of_entities_makes_no_difference(name, tiny):
    learner, rng = random_learner(name, ENTITIES, tiny), np.random.default_rng(0)
    config, policy = learner.config, learner.policy()
    observations, masks = real_positions(config.name.replace("hvt", "hvt-duel"), 2000)
    features, actions = np.arange(observations.shape[1]), np.arange(masks.shape[1])
    for kind, entities in config.entities.items():
        if entities.fixed_rows or kind in ("operators", "friends", "careers"):
            continue  # these share their actions with other rows or kinds
        order = rng.permutation(len(entities.rows))
        features[entities.features] = entities.features[order]
        for named in entities.actions.values():
            actions[named] = named[order]
    shares = policy.probabilities(observations, masks)
    moved = policy.probabilities(observations[:, features], masks[:, actions])
    assert np.abs(moved - shares).max() > 0.05
    np.testing.assert_allclose(moved, shares[:, actions], atol=1e-5)


@pytest.mark.parametrize("network", [PLAIN, ENTITIES])
def test_an_update_keeps_to_its_device(network, tiny):
    """Tensors on `meta` hold no numbers, but refuse to mix with the CPU's as a GPU's do."""
    actor = random_learner("hvt-all-ppo", network, tiny).model.policy.to("meta")
    observations, masks = map(torch.tensor, real_positions("hvt-duel", 500))
    results = actor.evaluate_actions(observations, masks.argmax(dim=1), Choices(masks.numpy()))
    sum(each.sum() for each in results).backward()
    assert all(each.grad.is_meta for each in actor.scorer.body.parameters())


def test_a_policy_whose_parts_do_not_fit_is_refused(tiny):
    policy = random_learner("hvt-ppo", ENTITIES, tiny).policy()
    manifest, tensors, (first, *others) = (
        policy.manifest,
        policy.tensors(),
        policy.manifest.encoders,
    )
    stray = first.model_copy(update={"features": tuple((9999, *row[1:]) for row in first.features)})
    for change, words in [
        ({"encoders": (stray, *others)}, ["past its actions or features"]),
        ({"encoders": tuple(others)}, ["4 encoders, not 3"]),
        ({"value": "dueling"}, ["outputs, where it needs"]),
        ({"activation": None}, ["torch module"]),
    ]:
        with refusal(*words):
            Policy.of(manifest.model_copy(update=change), tensors)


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
