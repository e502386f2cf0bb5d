"""Training a best response: a learner that meets only the frozen players it is meant to beat."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from stable_baselines3.common.logger import Logger

from ot_envs.engine.config import Config
from ot_envs.engine.players import PlayerLike

from ..networks.layout import Layout
from ..networks.policy import Policy
from ..players.loading import can_sit, seat_players
from ..reporting.progress import progress_bar
from .learner import Learner
from .mix import MixEntry
from .recipe import Recipe
from .recipe_changes import for_fine_tuning
from .recipe_files import read_recipe
from .steering import Steering

# By rulebook: whose [ppo] table suits it.
RECIPES = {"hvt": "hvt-all-ppo"} | {n: f"{n}-ppo" for n in ("operators", "phobos", "tactics")}
_IMITATED_SHARE = 0.1  # of the steps, where there is no policy to start from


def respond(
    config: Config,
    seatings: Mapping[str, Mapping[str, PlayerLike]],
    like: PlayerLike,
    steps: int,
    seed: int,
    device: str,
) -> Policy:
    """One network for each seat of `seatings`, against the players given for it.

    It starts as a copy of `like` if it can, or else of `pretrained`. Those play its teammates too.
    """
    seat = next(iter(seatings))
    candidates = [like] + ["pretrained"] * can_sit("pretrained", config, seat)
    start = next(filter(_is_ppo_policy, (seat_players(config, c)[seat] for c in candidates)), None)
    values: dict[str, Any] = {
        "game": config.name,
        "seat": seat,
        "steps": steps,
        "seed": seed % 2**32,
    }
    if name := RECIPES.get(config.rules.name):
        # Bolder than fine-tuning, and with more updates: a timid attack would flatter the player.
        usual = read_recipe(name).model_dump()["ppo"]
        values["ppo"] = usual | {"num_envs": 1024, "batch_size": 2048}
        values["ppo"] |= {key: usual[key] / 2 for key in ("learning_rate", "ent_coef")}
    if not start:
        values |= {"ppo": {}, "imitation": {"steps": 1 + int(steps * _IMITATED_SHARE)}}
    entries = [
        MixEntry(config, config.seat_index(own), _others(config, own, like) | {**theirs}, 1)
        for own, theirs in seatings.items()
    ]
    with progress_bar("training a response", steps) as advance:
        assert isinstance(start, Policy | None)
        return _train(Recipe(**values), config, Layout.of(config), entries, start, device, advance)


def exploiter_of(learner: Learner, recipe: Recipe, newest: Mapping[str, PlayerLike]) -> Policy:
    """For self-play's pool: a copy of the learner, trained against the `newest` of each role."""
    start = newest[learner.role]
    assert recipe.self_play and isinstance(start, Policy)  # noqa: PT018
    own = {"steps": recipe.self_play.exploiter_steps, "vary": None, "self_play": None}
    own["seed"] = (recipe.seed + learner.model.num_timesteps) % 2**32
    plan = Recipe.model_validate(
        for_fine_tuning(recipe.model_dump()) | own | {"seat": learner.seat}
    )
    entries = [
        entry._replace(opponents={seat.name: newest[seat.role] for seat in entry.others})
        for entry in learner.entries
        if entry.others
    ]
    return _train(plan, learner.config, learner.layout, entries, start, str(learner.model.device))


def _train(
    recipe: Recipe,
    config: Config,
    layout: Layout,
    entries: Sequence[MixEntry],
    start: Policy | None,
    device: str,
    advance: Callable[[int], None] = lambda _: None,
) -> Policy:
    learner = Learner(recipe, config, layout, entries, {}, Steering(device), start=start)
    for done in range(0, recipe.steps, recipe.learning.rollout):
        learner.learn(done / recipe.steps, Logger(None, []))
        advance(recipe.learning.rollout)
    policy = learner.policy()
    assert isinstance(policy, Policy)
    return policy


def _others(config: Config, seat: str, player: PlayerLike) -> dict[str, PlayerLike]:
    return {other: player for other in config.seat_names if other != seat}


def _is_ppo_policy(player: PlayerLike) -> bool:
    manifest = player.manifest if isinstance(player, Policy) else None
    return bool(manifest and not (manifest.is_dqn or manifest.mask_is_input))
