"""What is public is observed, by its values and not by its place in the pack."""

import numpy as np

import ot_envs
from ot_envs.engine.config import first_pack_file
from ot_envs.games.phobos import RULES
from ot_envs.games.phobos.view.observation import WHOLE_PILE
from tests.games.phobos.arrange import RELAY, deimos, play, put, start, stay
from tests.support import feature


def rows(game, kind):
    """Each thing of a kind, as its numbers by column, unscaled."""
    names, entities = list(game.features), game.entities[kind]
    return [
        {c: round(feature(game, names[i])) for c, i in zip(entities.columns, row, strict=True)}
        for row in entities.features
    ]


def named(game, kind, verb, name):
    """The row whose action has this name."""
    (action,) = (a for a in game.legal_actions() if game.action_name(a) == name)
    return rows(game, kind)[list(game.entities[kind].actions[verb]).index(action)]


def shown(row):
    return {column: value for column, value in row.items() if value}


def test_the_special_action_that_was_rolled_is_observed():
    game = stay(start("Hacker", "Tinker", "Worm"))
    run, build = play(game.clone(), "NET Run"), play(game, "Build the TAZ")
    assert (feature(run, "action[net_run]"), feature(run, "action[build]")) == (1, 0)
    assert (feature(build, "action[net_run]"), feature(build, "action[build]")) == (0, 1)
    assert (feature(run, "rolling[action]"), feature(run, "rolling[weapons]")) == (1, 0)


def test_a_unit_for_sale_shows_its_values_in_its_actions_row():
    game = start()
    assert shown(named(game, "units", "recruit", "recruit Hacker")) == {
        "cost": 2, "front_combat": 1, "front_move": 2, "symbol[cyber]": 2,
    }  # fmt: skip
    assert shown(named(game, "units", "recruit_back", "recruit Worm")) == {
        "cost": 1, "front_combat": -3, "back_symbols": -2, "symbol[cyber]": -2,
    }  # fmt: skip
    assert named(game, "units", "recruit", "recruit Flier")["front_move"] == -2


def test_reversing_the_packs_troops_only_reverses_their_rows():
    pack = deimos()
    pack["troops"].reverse()
    usual, reverse = (
        put(start("Gunner", "Skiff", pack=each), crashed=["Skiff"]) for each in (None, pack)
    )
    troops = len(pack["troops"])
    assert rows(reverse, "units")[:troops] == rows(usual, "units")[:troops][::-1]
    others = np.ones(len(usual.features), bool)
    others[usual.entities["units"].features[:troops]] = False
    assert np.array_equal(*(g.observe()["observation"][others] for g in (usual, reverse)))


def test_an_eliminated_unit_has_no_price_and_a_loss_says_what_it_is():
    game = stay(start("Gunner", "Ace", card=[{"do": "eliminate"}]))
    assert (feature(game, "loss[eliminate]"), feature(game, "loss[crash]")) == (1, 0)
    assert named(game, "units", "unit", "eliminate Ace")["front_move"] == 5
    assert [row["cost"] for row in rows(play(game, "eliminate Ace"), "units")[3:5]] == [2, 0]


def test_each_cell_shows_what_a_move_would_meet():
    game = start("Skiff", "Ace", at=13)
    barriers = {
        n: named(game, "cells", "cell", f"ride to {n}")["cell_barrier"] for n in (14, 15, RELAY)
    }
    assert barriers == {14: 0, 15: 1, RELAY: 2 + 2}  # open, a chasm, and a garrison of two


def test_a_cell_shows_whose_site_it_holds_and_a_site_shows_where_it_lies():
    game = put(start("Skiff", "Ace", at=13), friendly=["Relay"], taz=15)
    cells = {n: named(game, "cells", "cell", f"ride to {n}") for n in (15, RELAY)}
    assert (cells[RELAY]["cell_barrier"], cells[15]["cell_barrier"]) == (-1, -3 - 1)  # a chasm
    taz, *installations = rows(game, "sites")
    assert (taz["garrison"], taz["nearness"]) == (-1, 10 - 2)
    assert [row["nearness"] for row in installations if row["garrison"] == 2] == [10 - 2]


def test_only_released_features_depend_on_the_order_of_a_packs_lists():
    """Games cannot be dealt alike from two packs, so one position is renumbered."""
    pack = deimos()
    for name in ("installations", "missions"):
        pack[name].reverse()
    usual, reverse = (start("Gunner", pack=each) for each in (None, pack))
    count = len(pack["installations"])
    sites = usual._batch.states["sites"][0]
    reverse._batch.states["sites"][0, 1 : 1 + count] = sites[count:0:-1]
    for game in (usual, reverse):
        put(game, friendly=["Relay"], mission="Beta")
    assert rows(reverse, "sites")[1 : 1 + count] == rows(usual, "sites")[count:0:-1]
    differ = usual.observe()["observation"] != reverse.observe()["observation"]
    differ[usual.entities["sites"].features] = False
    names = {name.partition("[")[0] for name in np.array(list(usual.features))[differ]}
    assert names == {"cell_site", "mission.could_be"}


def test_each_opfor_target_shows_its_strength():
    game = start("Gunner", card=[{"do": "combat", "extra": 1}])
    stay(game, "Guard", "Mech", 6, 1, 5, 2)
    assert named(game, "targets", "hit", "hit effective Mech") == {
        "opfor": 1, "relief": 1, "opfor_combat": 2,
    }  # fmt: skip
    assert feature(game, "counters.opfor_mean") == 100 * (3 * 1 + 2 * 2) / 5


def test_cards_are_given_by_their_values_in_any_order():
    def piles(pack):
        game = put(start("Gunner", deck=["Calm 1", "Raid", "Mutiny"], pack=pack), net=6)
        return rows(play(stay(put(game, team_points=2)), "buy an Op", "Leak"), "piles")

    reverse = deimos()
    reverse["ops"].reverse()
    _, top, later, _ = piles(deimos())
    one, half = WHOLE_PILE, WHOLE_PILE / 2
    assert shown(top) == {"value[combat]": one, "value[stakes]": one}
    # The mean of Mutiny's challenge, and Leak's NET Check and two levels.
    assert shown(later) == {"value[net_check]": half, "value[challenge]": half, "value[net]": one}
    assert piles(reverse) == piles(deimos())


def test_a_face_down_mission_is_the_mean_of_the_cards_it_could_be():
    game = start("Gunner")
    assert (feature(game, "outlook.positives"), feature(game, "outlook.symbols[leader]")) == (
        133,
        67,
    )
    put(game, mission="Beta")
    assert (feature(game, "outlook.positives"), feature(game, "outlook.symbols[pilot]")) == (200, 0)
    assert [row["objective"] for row in rows(game, "sites")[:4]] == [1, 0, 0, 1]  # cyber


def test_the_released_pack_asks_for_no_installation():
    game = ot_envs.new_game("phobos", pack=first_pack_file(RULES), mission="Phobos Rising")
    assert (feature(game, "outlook.positives"), feature(game, "outlook.captures")) == (500, 0)
