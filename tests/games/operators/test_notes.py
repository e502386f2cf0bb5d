"""The notes beside the moves."""

from ot_envs.games.operators.data.pack import ABILITIES
from ot_envs.games.operators.data.tokens import EFFECT, VALUE
from ot_envs.games.operators.rules import agenda
from ot_envs.games.operators.view import glosses
from tests.games.operators.table import arrange, battle, draw, play
from tests.support import notes


def test_every_ability_and_token_has_a_short_gloss():
    assert sorted(glosses.ABILITIES) == list(range(len(ABILITIES)))
    tokens = map(glosses.token, EFFECT, VALUE)
    for text in (*glosses.ABILITIES.values(), *glosses.PASSES.values(), *tokens):
        assert 0 < len(text) <= 70
        assert text == text.lower().rstrip(".")


def test_passing_has_a_gloss_wherever_it_is_a_choice():
    decisions = {stage for stage, name in enumerate(agenda.STAGES) if name.endswith("?")}
    no_choice = {agenda.PICK_CHARACTER, agenda.PICK_COMMANDER, agenda.PICK_ABILITY, agenda.PRESS}
    assert set(glosses.PASSES) == decisions - no_choice


def test_a_purchase_says_what_each_thing_does():
    game = battle("Coyote", "Hawk")
    arrange(game, "Coyote", 8, money=10)
    play(game, "stop")
    found = notes(game)
    assert found["buy bullet ($3)"] == "2 damage, to armor first"
    assert found["buy bulletproof vest ($2)"] == "2 armor"
    assert found["develop Knife specialist ($3)"] == "+1 damage with knives"
    assert found["pass"] == "buy nothing more, and keep the money"


def test_an_enemy_token_is_worth_what_it_is_to_the_enemy():
    game = battle("Coyote", "Hawk", "Scout", "Knife specialist", "Target scope")
    draw(game, blue=["bullet", "knife"])
    found = notes(game)
    assert found["scout bullet"] == "3 damage, to armor first"
    assert found["scout knife"] == "1 damage that ignores armor"
