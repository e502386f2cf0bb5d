"""Every outcome of the built-in cards and Special Actions Table, met by Deimos counters.

These change with the stand-ins. The tests of the rules do not.
"""

import pytest

from ot_envs.games.phobos.data.values import value_of
from ot_envs.games.phobos.data.vocabulary import SYMBOLS
from tests.games.phobos.arrange import (
    PORT,
    RELAY,
    built_in,
    cell,
    deck,
    deimos,
    friendly,
    members,
    pass_operation,
    pile,
    play,
    put,
    start,
    stay,
)
from tests.support import feature, state_of

GUNNER, SQUAD = ["Gunner"], ["Gunner", "Knife", "Skiff"]
WIN = ["Guard", 6, 1, 5, 5]  # for the Gunner alone
STANDOFF = ["Guard", 6, 1, 2, 2, 2]
FLEE = ["break off with Gunner", 1]
RUN, REPAIR, RECRUIT = "NET Run", "Repair", "Recruit"
HURT = {"crashed": ["Gunner", "Ace"]}
AT_PORT = {"at": PORT, "friendly": ["Port"]}

# The card, the Team, the position, the dice of the draw, the moves with their dice, what changes.
# A Team starts with 1 TP, at NET 1, with 3 Ops under the card.
CARDS = [
    ("Patrol", GUNNER, {}, WIN, [["gain 1 Op", "Raid"]], {"ops": 4}),
    ("Patrol", GUNNER, {}, WIN, [["raise the NET by 1"]], {"net": 2}),
    ("Patrol", GUNNER, {}, STANDOFF, [FLEE], {"ops": 2}),
    ("Ambush", SQUAD, {}, ["Guard", *WIN, 5, 5], [["gain 2 Ops", "Raid", "Leak"]], {"ops": 5}),
    ("Ambush", GUNNER, {}, ["Guard", *STANDOFF, 2], [FLEE], {"ops": 1}),
    ("Checkpoint", GUNNER, {}, [1, *WIN], [["gain 1 Op", "Raid"]], {"ops": 4}),
    ("Checkpoint", GUNNER, {}, [1, *STANDOFF], [FLEE], {"ops": 2}),
    ("Checkpoint", GUNNER, {}, [2], [], {"net": 2}),
    ("Counterattack", GUNNER, {"friendly": ["Relay"]}, [1, *WIN], [], {"friendly": set()}),
    ("Counterattack", GUNNER, {"friendly": ["Relay"]}, [2], [], {"tp": 0, "friendly": set()}),
    (
        "Security Sweep",
        ["Captain"],
        {"friendly": ["Relay"]},
        [5],
        [],
        {"net": 2, "friendly": set()},
    ),
    ("Security Sweep", SQUAD, {}, ["Guard", *WIN, 5, 5], [], {"net": 2}),
    ("Pilot Challenge", ["Ace"], {}, [5], [], {"skills": {"pilot": 2}}),
    ("Pilot Challenge", ["Ace", "Skiff"], {}, [5], [["do nothing"]], {}),
    (
        "Pilot Challenge",
        ["Ace", "Skiff"],
        {},
        [5],
        [["give up 1 unit"], ["recruit Barge"]],
        {"team": {"Ace", "Barge"}},
    ),
    ("Pilot Challenge", ["Ace"], {}, [4, "36"], [], {"cell": 36}),
    ("Nano-Morph Challenge", ["Tinker"], {}, [4, 5], [], {"skills": {"nano": 1}}),
    ("Nano-Morph Challenge", SQUAD, {}, [], [["lose 1 Op"]], {"ops": 2}),
    ("Nano-Morph Challenge", SQUAD, {}, [], [["eliminate 1 unit"]], {"team": {"Gunner", "Skiff"}}),
    ("Sniper Duel", GUNNER, {}, [5], [], {"tp": 2}),
    ("Sniper Duel", SQUAD, {}, [4], [["crash 1 unit"]], {"team": {"Gunner*", "Knife", "Skiff"}}),
    ("Sniper Duel", GUNNER, {}, [4], [["lose 1 Op"]], {"ops": 2}),
    ("Trace Program", ["Hacker"], {"net": 3}, [1, 5], [], {"net": 2}),
    ("Trace Program", ["Hacker"], {"net": 3}, [1, 4], [], {"net": 4, "ops": 2}),
    ("Defectors", GUNNER, {}, [1, *WIN], [["raise the NET by 1"]], {"net": 2}),
    ("Defectors", GUNNER, {}, [2], [], {"tp": 3}),
    ("Solar Flare", GUNNER, {"net": 3}, [], [], {"net": 2, "ops": 2}),
    ("Back Door", GUNNER, {}, [], [[RUN, 2, 5], ["raise the NET by 1"]], {"net": 2}),
    (
        "Supply Cache",
        ["Gunner", "Ace"],
        HURT,
        [],
        [["repair 2 units"], ["repair Ace"]],
        {"team": {"Gunner", "Ace"}},
    ),
    ("Supply Cache", ["Gunner", "Ace"], HURT, [], [["gain 2 TP"]], {"tp": 3}),
    ("OPFOR Hyper Swarm", GUNNER, {}, [2], [], {}),
    (
        "OPFOR Hyper Swarm",
        SQUAD,
        {"friendly": ["Port"]},
        [1, "Guard", *WIN, 5, 5, "Raid", "Leak"],
        [],
        {"ops": 5, "removed": {"Trial"}},
    ),
    (
        "OPFOR Hyper Swarm",
        GUNNER,
        {"friendly": ["Port", "Relay"]},
        [1, *STANDOFF],
        [[*FLEE, "Trial", "Calm 3"]],
        {"ops": 2},
    ),
]

# The Team, the position, the moves with their dice, what changes.
ACTIONS = [
    (["Hacker"], {}, [[RUN, 5, 6], ["reveal the mission", "Beta", 1, 2]], {"revealed": 1}),
    (
        ["Hacker"],
        {"at": RELAY},
        [[RUN, 5, 2], ["capture the installation"]],
        {"friendly": {"Relay"}},
    ),
    (["Hacker"], {}, [[RUN, 5, 2], ["gain 1 Op", "Raid"]], {"ops": 4}),
    (["Hacker"], {}, [[RUN, 5, 2], ["raise the NET by 1"]], {"net": 2}),
    (["Hacker"], {"net": 3}, [[RUN, 5, 2], ["lower the NET by 1"]], {"net": 2}),
    (["Hacker", "Ace"], {}, [[RUN, 1, 2, 3]], {"team": {"Hacker*", "Ace"}, "net": 2}),
    (["Hacker", "Ace"], {}, [[RUN, 1, 2, 2]], {"team": {"Hacker*", "Ace"}, "net": 2, "ops": 2}),
    (["Captain", "Barge"], AT_PORT, [[RECRUIT, 5, 6]], {"tp": 2}),
    (["Captain"], AT_PORT, [[RECRUIT, 1]], {"ops": 2}),
    (
        ["Captain"],
        {"at": 66, "friendly": ["Clinic"]},
        [[RECRUIT, 5], ["recruit 1 unit"]],
        {"team": {"Captain", "Mutant"}},
    ),
    (
        ["Tinker", "Gunner", "Ace"],
        HURT,
        [[REPAIR, 5, 6], ["repair Ace"]],
        {"team": {"Tinker", "Gunner", "Ace"}},
    ),
    (["Tinker", "Gunner"], {}, [[REPAIR, 1, 2]], {"team": {"Tinker*", "Gunner"}}),
    (["Ace", "Skiff"], {}, [["Enhanced Move", 5], ["ride to 36"]], {"cell": 36}),
    (["Ace", "Skiff"], {}, [["Enhanced Move", 1]], {"team": {"Ace*", "Skiff"}}),
    (["Hacker", "Tinker"], {}, [["Build the TAZ", 5, 2, 2, 2]], {"friendly": {"TAZ"}}),
    (
        ["Hacker", "Tinker", "Ace"],
        {},
        [["Build the TAZ", 1, 1, 2, 2], ["crash Tinker"]],
        {"team": {"Hacker*", "Tinker*", "Ace"}},
    ),
]

NET = 3
# The Guards that it adds to the NET's, the Team's dice, the positives needed, its enhancer.
MISSIONS = {
    "Blind the Sensors": (0, 2 + 1, 4, {"cyber"}),
    "Free the Miners": (0, 1 + 1, 4, {"leader", "sniper"}),
    "Hijack the Mass Driver": (0, 2 + 1, 4, {"nano", "pilot"}),
    "Phobos Rising": (0, 1 + 2, 6, set()),
}


def position(game):
    return {
        "net": state_of(game).net,
        "tp": state_of(game).team_points,
        "ops": len(deck(game)),
        "removed": pile(game, "removed"),
        "team": members(game),
        "friendly": friendly(game),
        "cell": cell(game),
        "revealed": feature(game, "mission.revealed"),
        "skills": {
            s: n for i, s in enumerate(SYMBOLS) if (n := value_of(state_of(game).skills, i))
        },
    }


def check(effects, team, where, dice, moves, changes):
    pack, where = deimos() | {"special_actions": built_in()["special_actions"]}, dict(where)
    game = put(
        start(*team, card=effects, at=where.pop("at", 33), pack=pack), team_points=1, **where
    )
    before = position(game) | {"ops": 3}
    stay(game, *dice)
    for move in moves:
        play(game, *move)
    assert position(game) == before | changes
    assert feature(game, "phase[special_action]") or feature(game, "phase[movement]")


@pytest.mark.parametrize("case", CARDS, ids=lambda case: case[0])
def test_each_outcome_of_each_ops_card(case):
    cards = {card["name"]: card["effects"] for card in built_in()["ops"]}
    check(cards[case[0]], *case[1:])


@pytest.mark.parametrize("case", ACTIONS, ids=lambda case: case[2][0][0])
def test_each_outcome_of_the_special_actions_table(case):
    team, where, moves, changes = case
    check([], team, where, [], moves, changes)


@pytest.mark.parametrize("name", MISSIONS)
def test_each_mission_card(name):
    guards, dice, needed, enhancer = MISSIONS[name]
    pack = deimos() | {"missions": built_in()["missions"]}
    pack["opfor"][0]["count"], pack["gear"][0]["front"]["combat"] = 9, 9
    team = ["Captain", "Hacker", "Tinker", "Gunner", "Ace", "Knife"]  # 15 dice in combat
    game = pass_operation(put(start(*team, pack=pack, campaign=True), mission=name, net=NET))
    symbols = {s: feature(game, f"symbols[{s}]") for s in SYMBOLS}
    fight = [*["Guard"] * (NET + guards), 6, 1, *[5] * 15]
    misses = [4] * (dice + NET - needed)
    failed = play(game.clone(), "resolve the mission", *fight, *[5] * (needed - 1), 4, *misses)
    assert state_of(failed).accomplished == 0
    final = name == "Phobos Rising"
    next_mission = [] if final else ["Raid", "Leak", "Echo", 1, 2]
    play(game, "resolve the mission", *fight, *[5] * needed, *misses, *next_mission)
    assert game.returns == {"team": int(final)}
    gains = {s: feature(game, f"symbols[{s}]") - before for s, before in symbols.items()}
    assert gains == {symbol: symbol in enhancer for symbol in symbols}


def test_only_the_final_mission_asks_for_installations():
    assert [card.get("captures", 0) for card in built_in()["missions"]] == [0, 0, 0, 2]


def test_all_eighteen_cards_differ_and_are_tested_here():
    pack = built_in()
    assert len({repr(card["effects"]) for card in pack["ops"]}) == 14
    assert {card["name"] for card in pack["ops"]} == {case[0] for case in CARDS}
    assert {card["name"] for card in pack["missions"]} == set(MISSIONS)
