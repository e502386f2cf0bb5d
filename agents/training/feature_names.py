"""The features that a recipe names."""

import re
from difflib import get_close_matches

from ot_envs.core.features import Feature
from ot_envs.engine.config import Config
from ot_envs.errors import unknown


def features_named(config: Config, pattern: str, key: str) -> list[Feature]:
    """In the pattern, * stands for anything. `key` is where the recipe has it."""
    named = re.compile(re.escape(pattern).replace(r"\*", ".*"), re.IGNORECASE)
    if not (features := [f for name, f in config.features.items() if named.fullmatch(name)]):
        nearest = get_close_matches(pattern, config.features, n=8, cutoff=0)  # of thousands
        raise unknown(f"feature in {key}", pattern, nearest)
    return features
