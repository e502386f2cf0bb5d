"""Players that are asked in words."""

import re

import pytest

import ot_agents
import ot_envs
from ot_agents.players.identity import describe_player
from ot_agents.players.text import read_answer
from tests.suite.games import every_game
from tests.support import refusal

NAMES = ["pass", "shoot", "shoot E1", "move to 12/7", "buy 3-bullet ($4)", "deploy Ríos"]


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("2", 1),
        (" 3.\n", 2),
        ("1 and 2 are poor.\n\n**Move:** 5", 4),
        ("Move: 1\nOn second thoughts...\nmove: 6\nGood luck!", 5),
        ("Answer:\n4", 3),
        ("Move: 3. shoot E1", 2),
        ("Option 2", 1),
        ("I would Shoot E1.", 2),
        ("shoot", 1),
        ("Move to 12/7", 3),
        ("Move: buy 3-bullet ($4)", 4),
        ("deploy rios", 5),
        ("Move: Ríos\n\nShe is best.", 5),
        ("Move: 12", None),
        ("", None),
        ("7", None),
        ("0", None),
        ("-1", None),
        ("2.5", None),
        ("1 or 2", None),
        ("1. shoot", None),
        ("pass, or else shoot", None),
        ("I have 3 ideas", None),
        ("9" * 5000, None),
    ],
)
def test_an_answer_is_read_only_if_it_names_one_move(answer, meant):
    assert read_answer(answer, NAMES) == meant


@every_game
def test_the_prompt_has_the_rules_the_view_the_history_and_each_move(name):
    game, prompts = ot_envs.new_game(name, seed=0), []
    while len(game.log(game.to_move)) < 6 or len(game.legal_actions()) < 2:
        game.apply(game.ask("scripted"))
    player = ot_agents.from_text(lambda prompt: prompts.append(prompt) or "Move: 2", history=3)
    assert game.ask(player) == game.legal_actions()[1]
    (prompt,) = prompts
    assert game.config.rules.primer_file.read_text(encoding="utf-8").strip() in prompt
    assert "## Latest events\n" + "\n".join(game.log(game.to_move)[-3:]) + "\n\n" in prompt
    assert game.describe() in prompt
    listed = re.findall(r"^\d+\. (.*)", prompt.partition("## Moves")[2], re.MULTILINE)
    names = list(map(game.action_name, game.legal_actions()))
    assert [line[: len(name)] for line, name in zip(listed, names, strict=True)] == names


def test_the_prompt_holds_no_secret():
    game, prompts = ot_envs.new_game("hvt-duel", seed=0), []
    while game.to_move == "hvt":
        game.apply(game.ask("scripted"))
    game.ask(ot_agents.from_text(lambda prompt: prompts.append(prompt) or "1"))
    cards = [card.name for card in game.config.pack.challenges]
    assert sum(card in " ".join(game.log("hvt")) for card in cards) == 8
    assert sum(card in prompts[0] for card in cards) == 1


@pytest.mark.parametrize("threads", [None, 2])
def test_unusable_answers_are_asked_again_and_counted(threads):
    def second_time(prompt):
        return "1" if "Your answer was 'hmm'" in prompt else "hmm"

    patient, hasty = (ot_agents.from_text(second_time, retries=n) for n in (1, 0))
    first, second = (
        ot_agents.rollout("hvt", player, episodes=20, threads=threads)
        for player in (patient, hasty)
    )
    asked = first["counts"]["unusable_answers"]
    assert 100 < asked < first["decisions"]
    assert (
        first["counts"]
        == patient.counts
        == {"prompts": 2 * asked, "unusable_answers": asked, "random_moves": 0}
    )
    assert len(set(second["counts"].values())) == 1
    assert second["illegal_actions"] == 0
    assert describe_player(patient) == first["agents"]["operators"] != second["agents"]["operators"]


def test_what_is_no_text_is_refused():
    with refusal("function of a prompt"):
        ot_agents.from_text("model")
    with refusal("must answer with text", "None"):
        ot_envs.new_game("hvt", seed=0).ask(ot_agents.from_text(lambda _: None))
