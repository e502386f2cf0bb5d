"""A position in words, for a person who has to decide."""

from ot_envs import Game
from ot_envs.engine.config import Config
from ot_envs.engine.game import scene_of


def question_of(game: Game, seat: str) -> str:
    """Empty for a game that words none."""
    question = game.config.rules.question
    return question(scene_of(game), game.config.seat_index(seat)) if question else ""


def glance_at(game: Game, seat: str) -> str:
    """As much of the position as the question needs."""
    if (glance := game.config.rules.glance) and not game.is_over:
        return glance(scene_of(game), game.config.seat_index(seat))
    return game.describe(seat).removesuffix(question_of(game, seat)).rstrip("\n")


def primer_of(config: Config) -> str:
    file = config.rules.primer_file
    return file.read_text(encoding="utf-8") if file else "This game has no summary of its rules."
