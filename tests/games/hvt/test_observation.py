"""Cards are observed by their values, and each entity's actions name it."""

import numpy as np
import pytest

import ot_envs
from ot_envs.games.hvt import RULES
from ot_envs.games.hvt.rules.state import ACTIVE as A
from ot_envs.games.hvt.rules.state import KIA as K
from ot_envs.games.hvt.rules.state import WOUNDED as W
from tests.games.hvt.positions import confronting, facing
from tests.games.hvt.test_duel import duel, through_the_gauntlet
from tests.support import arranging, edited_pack, feature


def column(game, kind, name, seat=None):
    """One number of each entity, before scaling."""
    entities, names = game.entities[kind], list(game.features)
    positions = entities.features[:, entities.columns.index(name)]
    return [feature(game, names[position], seat) for position in positions]


def rating(card, archetype):
    return 2 if archetype in card.good else 4 if archetype in card.ordinary else 5


def test_each_target_is_given_by_its_values_while_one_is_chosen():
    team = ["spy", "hacker", "driver"]
    game = ot_envs.new_game("hvt-duel", team=team, seed=0)
    cards = game.config.pack.targets
    faces = [[7 - attack.threshold for attack in card.attacks] for card in cards]
    assert column(game, "targets", "target_attacks") == [sum(each) for each in faces]
    for card, action in zip(cards, game.entities["targets"].actions["target"], strict=True):
        assert game.action_name(action) == f"target {card.name}"
    game.apply("target Vanchev")
    assert not game.observe()["observation"][game.entities["targets"].features].any()


def test_the_unrevealed_cards_are_summed_up_for_each_living_operator():
    game = facing("Ambush", 1, ["fighter", "spy", "medic"], [A, W, A])
    game.apply("deploy_2", dice=[1, "Breach and Clear", 2])
    left = [c for c in game.config.pack.challenges if c.name not in ("Ambush", "Breach and Clear")]

    def clears(archetype, init):
        return sum(
            7 - min(max(rating(card, archetype), printed) + (card.initiative and not init), 6)
            for card in left
            for printed in card.variables
        )

    ahead = [clears("fighter", False), clears("spy", True), 0, 0]
    assert column(game, "operators", "clears_ahead") == pytest.approx(ahead, abs=1e-3)
    assert column(game, "operators", "good_cards") == [2, 5, 0, 0]
    assert column(game, "operators", "rating") == [5, 2, 0, 0]
    counts = ("cards", "initiative", "uncovered", "uncovered_initiative")
    assert [feature(game, f"deck.{name}") for name in counts] == [16, 6, 9, 2]


def test_the_packs_order_changes_nothing_but_the_revealed_flags(tmp_path):
    head, *cards = RULES.pack_file.read_text(encoding="utf-8").split("[[challenges]]\n")
    pack = tmp_path / "reversed.toml"
    pack.write_text("[[challenges]]\n".join([head, *cards[::-1]]), encoding="utf-8")
    one, other = duel(), duel(pack=pack)
    hand = one.entities["hand"].features
    first, second = (game.observe("hvt")["observation"] for game in (one, other))
    assert (first[hand] == second[hand][::-1]).all()
    differ = {list(one.features)[position] for position in np.flatnonzero(first != second)}
    assert {name.partition("[")[0] for name in differ} - {"hand", "hand_good"} == {"revealed"}


def test_each_card_of_the_hand_has_its_ratings_and_its_action():
    game = ot_envs.new_game("hvt-duel", team="fighter,commando,spy", target="Vex", seed=0)
    cards = {f"line up {card.name}": card for card in game.config.pack.challenges}
    held = [cards[game.action_name(a)] for a in game.entities["hand"].actions["line_up"]]
    good = [len({"fighter", "commando", "spy"} & {*card.good}) for card in held]
    assert column(game, "hand", "hand_good") == good
    assert column(game, "hand", "clears[2]") == [7 - max(rating(card, "spy"), 4) for card in held]
    assert column(game, "hand", "hand_good", "operators") == [0] * 8


def test_each_variable_on_offer_has_its_tags_and_its_action(tmp_path):
    patrol = 'ordinary = ["fighter", "recon"]\nvariables = [3, 4, 3, 4, 3, 4]\ncrit_fail = '
    pack = edited_pack(RULES, tmp_path, (f"{patrol}[1]", f"{patrol}[2, 4]"))
    game = duel(pack=pack, criticals="tagged")
    assert column(game, "variables", "kills") == [0, 1, 0, 1, 0, 0]
    assert column(game, "variables", "recovers") == [0, 0, 0, 1, 0, 0]
    names = map(game.action_name, game.entities["variables"].actions["variable"])
    assert ["kills" in name for name in names] == [False, True, False, True, False, False]


def test_each_operators_actions_name_that_operator():
    def named(game, verb, archetype):
        row = column(game, "operators", f"archetype[{archetype}]").index(1)
        return game.action_name(game.entities["operators"].actions[verb][row])

    game = facing("Ambush", 1, ["spy", "medic", "demo"], [A, A, W])
    assert named(game, "deploy", "medic") == "deploy The Medic"
    assert named(game, "healed_by_1", "demo") == "heal The Demo Expert by The Medic"
    assert named(game, "heals_2", "medic") == "heal The Demo Expert by The Medic"
    game = confronting(["spy", "medic", "demo"], [K, A, W])
    assert named(game, "attack_with", "medic") == "attack with The Medic"
    assert named(game, "recover", "demo") == "recover The Demo Expert"
    game = through_the_gauntlet(duel(hvt_picks_target=True))
    with arranging(game) as state:
        state.team[0].acted = state.team[1].acted = True
    game.apply("attack_with_2", dice=[1])
    assert named(game, "counterattack", "demo") == "counterattack The Demo Expert"
