"""Each effect of the vocabulary, the decks, the NET, and the cards that S6 and S7 describe."""

import pytest

from tests.games.phobos.arrange import (
    CALM,
    PORT,
    RELAY,
    built_in,
    cell,
    deck,
    deimos,
    destinations,
    friendly,
    members,
    offered,
    pile,
    play,
    put,
    start,
    stay,
)
from tests.support import feature, refusal, state_of

BRANCHES = {"then": [{"do": "gain_tp"}], "otherwise": [{"do": "lose_tp"}]}
WIN = ["Guard", 6, 1, 5, 5]  # for the Gunner alone
STANDOFF = ["Guard", 6, 1, 2, 2, 2]


def holding(effect, *team, at=33, **position):
    """A Team with 1 TP that is about to draw this effect."""
    card = effect if isinstance(effect, list) else [effect]
    return put(start(*team or ["Gunner"], card=card, at=at), **{"team_points": 1, **position})


def succeeded(game):
    return {2: True, 0: False}[state_of(game).team_points]


def test_gained_ops_go_from_the_reserve_to_the_bottom():
    game = stay(holding({"do": "gain_ops", "amount": 2}), "Horde", "Leak")
    assert deck(game) == [*CALM, "Horde", "Leak"]
    assert pile(game, "reserve") == {"Raid", "Mutiny", "Quake", "Echo"}


def test_an_empty_reserve_is_made_again_from_the_discards():
    game = holding([{"do": "lose_ops", "amount": 2}, {"do": "gain_ops", "amount": 7}])
    stay(game, "Raid", "Leak", "Mutiny", "Quake", "Echo", "Horde", "Calm 2")
    assert deck(game)[-1] == "Calm 2"
    assert (pile(game, "reserve"), pile(game, "lost")) == ({"Calm 1"}, set())
    game = play(stay(start("Gunner", deck=["Calm 1"], team_points=30)), "buy an Op", "Calm 2")
    for card in ("Calm 3", "Trial", "Raid", "Leak", "Mutiny", "Quake", "Echo", "Horde", "Calm 1"):
        play(game, "buy an Op", card)  # the last is a card that was played
    assert pile(game, "seen") == set()


def test_lost_ops_leave_the_top_unseen_and_a_loss_that_cannot_be_paid_ends_the_mission():
    game = stay(holding({"do": "lose_ops", "amount": 2}))
    assert deck(game) == ["Calm 3"]
    assert "Calm" not in "".join([*game.log(), game.describe()])
    assert not stay(holding({"do": "lose_ops", "amount": 3})).is_over
    assert stay(holding({"do": "lose_ops", "amount": 4})).returns == {"team": -1}


@pytest.mark.parametrize(
    ("verb", "field", "before", "after"),
    [
        ("raise_net", "net", 1, 3),
        ("raise_net", "net", 5, 6),
        ("lower_net", "net", 4, 2),
        ("lower_net", "net", 2, 1),
        ("gain_tp", "team_points", 1, 3),
        ("lose_tp", "team_points", 3, 1),
        ("lose_tp", "team_points", 1, 0),
    ],
)
def test_the_net_and_team_points_move_within_their_limits(verb, field, before, after):
    assert state_of(stay(holding({"do": verb, "amount": 2}, **{field: before})))[field] == after


def test_full_system_awareness_shows_the_deck_and_is_remembered():
    assert feature(stay(holding({"do": "raise_net"}, net=4)), "card_place[2]") == 0
    card = [{"do": "raise_net"}, {"do": "lower_net"}, {"do": "gain_ops"}]
    game = stay(holding(card, net=5), "Raid")
    assert "Ops deck: Calm 1, Calm 2, Calm 3, ?" in game.describe()
    assert [feature(game, f"card_place[{card}]") for card in range(5)] == [0, 1, 2, 3, 0]
    worlds = [deck(game.resample("team", seed)) for seed in range(60)]
    assert all(world[:3] == CALM for world in worlds)
    assert {world[3] for world in worlds} == {"Raid", "Leak", "Mutiny", "Quake", "Echo", "Horde"}


def test_at_the_top_of_the_net_each_card_that_enters_the_deck_is_seen():
    game = stay(holding({"do": "gain_ops"}, net=6), "Raid")
    assert "Ops deck: Calm 1, Calm 2, Calm 3, Raid" in game.describe()
    order = ["Calm 2", "Trial", "Calm 3", "Calm 1"]
    game = stay(holding({"do": "reshuffle_card"}, net=6), *order)
    assert f"Ops deck: {', '.join(order)}" in game.describe()


def test_a_resampled_first_deck_holds_any_card_but_the_swarm():
    game = start("Gunner")
    tops = {deck(game.resample("team", seed))[0] for seed in range(100)}
    assert tops == {card["name"] for card in deimos()["ops"]} - {"Horde"}


@pytest.mark.parametrize(("face", "first"), [(3, True), (4, False)])
def test_a_net_check_takes_its_first_outcome_at_or_below_the_level(face, first):
    assert succeeded(stay(holding({"do": "net_check", **BRANCHES}, net=3), face)) == first


def test_a_challenge_needs_a_positive_and_has_neither_net_dice_nor_burnouts():
    def challenge(*team, **more):
        effect = {"do": "challenge", "symbols": ["cyber", "sniper"], **BRANCHES, **more}
        return holding(effect, *team, net=3)

    game = stay(challenge("Hacker", "Gunner"), 1, 1, 5)
    assert (succeeded(game), members(game)) == (True, {"Hacker", "Gunner"})
    assert not succeeded(stay(challenge("Hacker"), 4, 4))
    assert not succeeded(stay(challenge("Hacker", amount=2), 4, 6))
    assert not succeeded(stay(challenge("Captain")))
    assert succeeded(stay(put(challenge("Captain"), friendly=["Relay"]), 6))


def test_win_lose_is_paid_in_ops_or_net_as_the_player_chooses():
    won = stay(holding({"do": "combat", "stakes": 2}), *WIN)
    assert offered(won) == {"gain 2 Ops", "raise the NET by 2"}
    assert state_of(play(won, "raise the NET by 2")).net == 3
    lost = stay(holding({"do": "combat", "stakes": 2, "extra": -2}, net=3), *STANDOFF)
    assert offered(play(lost, "break off with Gunner", 1)) == {"lose 2 Ops", "lower the NET by 2"}
    assert deck(play(lost, "lose 2 Ops")) == ["Calm 3"]


def test_a_loss_that_can_be_paid_in_full_must_be_taken():
    game = stay(holding({"do": "combat", "stakes": 2, "extra": -1}, net=2), *STANDOFF)
    play(game, "break off with Gunner", 1)
    assert (deck(game), state_of(game).net) == (["Calm 3"], 2)
    game = stay(holding({"do": "combat", "stakes": 4}), *STANDOFF)
    assert offered(play(game, "break off with Gunner", 1)) == {"lose 4 Ops", "lower the NET by 4"}


@pytest.mark.parametrize("loss", ["lose_tp", "crash"])
def test_too_few_points_or_units_cannot_pay_either(loss):
    choice = {"do": "choose", "between": [[{"do": loss, "amount": 2}], [{"do": "lose_ops"}]]}
    game = stay(holding(choice))
    assert (deck(game), members(game), state_of(game).team_points) == (CALM[1:], {"Gunner"}, 1)


def test_skills_add_up_to_nine():
    skill = {"do": "skill", "symbols": ["nano"], "amount": 5}
    play(stay(holding([skill, skill])), "Repair", *[2] * 9)


def test_a_combat_against_nobody_is_won():
    assert succeeded(stay(holding({"do": "combat", "extra": -1, **BRANCHES})))


def test_reinforcements_are_free_and_chosen_from_the_pool():
    game = stay(holding({"do": "reinforce", "units": ["gear"]}, "Gunner", "Knife"))
    assert offered(game) == {"recruit Rocket", "recruit Worm"}
    assert members(play(game, "recruit Worm")) == {"Gunner", "Knife", "Worm"}
    assert state_of(game).team_points == 1


def test_a_card_crashes_effective_troops_of_the_type_named_or_else_costs_an_op():
    crash = {"do": "crash", "units": ["cadre"]}
    game = stay(holding(crash, "Gunner", "Ace", "Captain", "Skiff", crashed=["Ace"]))
    assert offered(game) == {"crash Gunner", "crash Captain"}
    assert ("Gunner*" in members(play(game, "crash Gunner")), deck(game)) == (True, CALM)
    assert deck(stay(holding({"do": "crash", "units": ["vehicle"]}))) == CALM[1:]
    assert deck(stay(holding({"do": "eliminate", "units": ["gear"]}))) == CALM[1:]


def test_a_special_unit_counts_as_a_cadre_but_joins_only_if_it_is_named():
    card = [{"do": "reinforce", "units": ["special"]}, {"do": "crash", "units": ["cadre"]}]
    assert offered(stay(holding(card))) == {"crash Gunner", "crash Mutant"}
    assert "recruit Mutant" not in offered(stay(holding({"do": "reinforce", "units": ["cadre"]})))
    assert "recruit Mutant" not in offered(stay(holding({"do": "reinforce"})))


def test_a_card_repairs_as_many_as_it_says():
    game = holding({"do": "repair", "amount": 2}, "Gunner", "Ace", crashed=["Gunner", "Ace"])
    assert members(play(stay(game), "repair Ace")) == {"Gunner", "Ace"}


def test_a_card_takes_back_an_installation_but_never_the_taz():
    game = stay(holding({"do": "revert"}, friendly=["Port", "Relay"], taz=44))
    assert destinations(game, "give back") == {PORT, RELAY}
    assert friendly(play(game, "give back 11")) == {"Port", "TAZ"}


def test_a_card_allows_a_net_run_in_its_own_operation():
    game = play(stay(holding({"do": "net_run", "amount": 2})), "NET Run", 2, 2)
    assert "NET Run" not in offered(stay(game))
    game = stay(holding({"do": "net_run", "amount": 2}, "Tinker"))
    assert "Build the TAZ" not in offered(game)


def test_a_card_can_reveal_capture_build_move_or_do_nothing():
    assert "Nexus in 12" in stay(holding({"do": "reveal"}), "Beta", 1, 2).describe()
    assert "Nexus in 33" in stay(holding({"do": "reveal"}, mission="Beta")).describe()
    assert friendly(stay(holding({"do": "capture"}, at=PORT))) == {"Port"}
    assert friendly(stay(holding({"do": "build"}))) == {"TAZ"}
    assert friendly(stay(holding({"do": "build"}, at=PORT))) == set()
    game = play(stay(holding({"do": "move"})), "walk to 32")
    assert (cell(game), deck(game)) == (32, CALM)
    assert pile(stay(holding({"do": "nothing"})), "seen") == {"Trial"}


def printed(name, *team, **position):
    """A card of the built-in pack, met by Deimos counters."""
    (card,) = (card for card in built_in()["ops"] if card["name"] == name)
    return holding(card["effects"], *team, **position)


def test_the_hyper_swarm_comes_on_a_net_check_with_a_unit_for_each_opfor_installation():
    assert pile(stay(printed("OPFOR Hyper Swarm", net=4), 5), "seen") == {"Trial"}
    game = printed("OPFOR Hyper Swarm", net=4, friendly=["Port", "Relay"])
    stay(game, 4, *WIN, "Raid", "Leak")
    assert (pile(game, "removed"), pile(game, "seen")) == ({"Trial"}, set())
    assert deck(game) == [*CALM, "Raid", "Leak"]


def test_losing_to_the_hyper_swarm_costs_two_ops_and_shuffles_it_into_the_deck():
    game = stay(printed("OPFOR Hyper Swarm", friendly=["Port"]), 1, "Guard", *STANDOFF, 2)
    with refusal("one of: Trial, Calm 3"):
        game.apply("break off with Gunner", dice=[1])
    play(game, "break off with Gunner", 1, "Calm 3", "Trial")
    assert (deck(game), pile(game, "seen")) == (["Calm 3", "Trial"], set())
    assert all("Trial" in deck(game.resample("team", seed)) for seed in range(20))


def test_the_pilot_challenge_trades_a_shuttle_or_gives_two_pilot_for_the_mission():
    game = stay(printed("Pilot Challenge", "Ace"), 5)
    assert feature(stay(play(game, "end the phase")), "symbols[pilot]") == 1 + 2
    game = stay(printed("Pilot Challenge", "Ace", "Barge"), 5)
    assert offered(game) == {"give up 1 unit", "do nothing"}
    play(play(game, "give up 1 unit"), "recruit Skiff")
    assert (members(game), feature(game, "symbols[pilot]")) == ({"Ace", "Skiff"}, 1)


def test_failing_the_nano_morph_challenge_may_cost_one_gear():
    game = stay(printed("Nano-Morph Challenge", "Tinker", "Knife"), 4, 4)
    assert offered(game) == {"lose 1 Op", "eliminate 1 unit"}
    assert (members(play(game, "eliminate 1 unit")), deck(game)) == ({"Tinker"}, CALM)
