"""What the observation, the entities, the planes and the text say of a position."""

import numpy as np
import pytest

import ot_envs
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import CAMPAIGN, SKIRMISH, SOLO, Position, at, block, duel
from tests.support import feature, state_of


def rows(game, kind, seat=None):
    """Each entity's values before scaling, by column."""
    entities, scales = game.entities[kind], np.array([f.scale for f in game.features.values()])
    values = (game.observe(seat)["observation"] * scales)[entities.features].round()
    return [dict(zip(entities.columns, row.tolist(), strict=True)) for row in values]


def marked(game, name, seat=None):
    plane = game.planes(seat)[list(game.config.planes).index(name)]
    return {(x, y): plane[y, x] for y, x in np.argwhere(plane).tolist()}


def test_a_foes_class_weapons_and_reaction_are_observed():
    p, me, foe = duel(target="Marksman + Spotter + Sniper Rifle + Suppressed Pistol + Frag Grenade")
    p.add(1, "Elite Hardened + LMG", (20, 20), reacted=False)
    p.add(1, "Turret", (22, 20))
    marksman, elite, turret, nobody = rows(p.activate(me).game, "foes")[:4]
    assert {column: value for column, value in marksman.items() if "kind" in column and value} == {
        "kind[Marksman]": 1
    }
    expected = {
        "unit.specialization[2]": 1,
        "unit.shortest": 19,
        "unit.longest[primary]": 60,
        "unit.longest[sidearm]": 6,
        "unit.properties[heavy]": 1,
        "unit.properties[silent]": 1,
        "unit.properties[suppressive]": 0,
        "unit.frag": 1,
        "unit.can_react": 0,
    }
    assert marksman.items() >= expected.items()
    assert (elite["tier"], elite["unit.properties[suppressive]"], elite["unit.can_react"]) == (
        4,
        1,
        1,
    )
    assert (turret["tier"], turret["machine"]) == (0, 2)
    assert not any(nobody.values())
    foe.jammed[0] = True
    assert feature(p.game, "foe_details[0].unit.longest[primary]") == 0


@pytest.mark.parametrize(
    ("watcher", "steps", "arc", "words"),
    [
        ("Medic", ("overwatch", "face_northwest"), [-1, -1], "Overwatch northwest"),
        ("Marksman + Long Watch", ("overwatch", "face_south"), [0, 2], "Overwatch south (wide)"),
        ("Breacher + Overwatch Fire", ("watch_breaches",), [0, 0], "Overwatch on openings"),
    ],
)
def test_an_overwatch_arc_is_public(watcher, steps, arc, words):
    p, me, foe = duel(target=watcher)
    row = rows(p.activate(foe).do(*steps).activate(me).game, "foes")[0]
    assert [row["unit.watching"], row["unit.arc[east]"], row["unit.arc[south]"]] == [1, *arc]
    assert words in p.game.describe("red")


@pytest.mark.many_games
def test_a_foes_arc_is_in_the_picture():
    p, me, foe = duel()
    east, west = (p.copy().activate(foe).do("overwatch", f"face_{way}") for way in ("east", "west"))
    pictures = [np.asarray(each.activate(me).game.picture("red")) for each in (east, west)]
    assert (pictures[0] != pictures[1])[:, :680].any(axis=2).sum() > 2000  # on the board


def test_each_place_on_offer_tells_who_sees_it_and_whether_it_is_watched():
    p, me, watcher = duel(inches=22)
    other = p.add(1, "Medic", (4, 25))
    p.lay("#", *block(10, 7, 1, 3), *block(0, 18, 4, 1)).lay("R", *block(12, 12))
    p.activate(watcher).do("overwatch", "face_west").activate(me).do("move")
    places, expected = rows(p.game, "places"), []
    for place, action in enumerate(p.game.entities["places"].actions["place"]):
        cell = board.cell_of(me.cell, place)
        seen = [board.sees(p.state.board, foe.cell, cell) for foe in (watcher, other)]
        watched = seen[0] and board.distance(watcher.cell, cell) <= 18  # an SMG's range
        expected.append(sum(seen) * (-1 if watched else 1) * (action in p.game.legal_actions()))
    assert [place["seen_by"] for place in places] == expected
    assert set(expected) == {-2, 0, 1, 2}


def exposures(p):
    """Each place on offer, by its action's name."""
    actions = p.game.entities["places"].actions["place"]
    named = zip(actions, rows(p.game, "places"), strict=True)
    legal = p.game.legal_actions()
    return {p.game.actions[action]: row["exposure"] for action, row in named if action in legal}


def test_in_stealth_each_place_tells_whether_the_way_there_ends_it():
    p = Position(SOLO, "recovery")
    me = p.add(0, "Commando", (30, 19))
    lamp = p.add(1, "Grunt", (30, 9), unaware=True, beam=board.DIRECTIONS.index("south"))
    p.add(1, "Grunt", (21, 21))
    p.state.lit = 1 << lamp.slot
    p.lay("L", *block(25, 20, 3, 1)).conceal(me)
    told = exposures(p.activate(me).do("move"))
    assert told == {place: not p.copy().do(place).is_hidden(me) for place in told}
    assert set(told.values()) == {0, 1}


def test_in_the_open_each_place_tells_whether_it_is_noticed_or_could_be_hidden_in():
    p = Position(SOLO, "recovery")
    me, guard = p.add(0, "Commando", (30, 24)), p.add(1, "Grunt", (30, 9), unaware=True)
    told = exposures(p.lay("#", *block(26, 22, 3, 1)).activate(me).do("move"))
    for place, exposure in told.items():
        moved = p.copy().do(place)
        cell, legal = moved.unit(me).cell, map(moved.game.action_name, moved.game.legal_actions())
        seen = board.sees(p.state.board, guard.cell, cell)
        assert (exposure == 1) == (seen and board.distance(guard.cell, cell) <= 12)
        assert (exposure == -1) == any(name.lower().startswith("hide") for name in legal)
    assert set(told.values()) == {-1, 0, 1}


def test_who_lost_priority_is_observed_until_it_has_cost_an_action():
    p, _, foe = duel("Medic")
    p.begin(stages.ROUND, dice=[6, 1])
    assert [feature(p.game, f"this_round.hurried[{side}]", "red") for side in ("own", "other")] == [
        0,
        1,
    ]
    assert feature(p.game, "this_round.hurried[own]", "blue") == 1
    assert "Priority lost by blue" in p.game.describe("red")
    assert feature(p.activate(foe).game, "this_round.hurried[own]") == 0


def test_a_reaction_shows_the_odds_of_the_shot():
    p, me, foe = duel()
    foe.reacted, me.aimed = False, True
    p.lay("L", at(foe)).activate(me).do("shoot_primary", foe)
    assert feature(p.game, "incoming") == 4  # 4+, with +2 and -1


def test_obligations_and_careers_are_observed():
    game = ot_envs.new_game(CAMPAIGN, seed=0, squad="full splice")
    game.apply("obligation_5")
    assert feature(game, "campaign.obligation[side job]") == 1
    assert "Obligation: side job" in game.describe()
    unit = state_of(game).units[1]
    unit.evolution, unit.xp, unit.distinguished, unit.hidden_for = catalog.PHANTOM, 2, True, 3
    unit.old_wound = 1
    careers = [{key: n for key, n in row.items() if n} for row in rows(game, "careers")]
    assert careers[:2] == [
        {},
        {"evolution[Phantom]": 1, "xp": 2, "distinguished": 1, "hidden_for": 3, "old_wound": 1},
    ]


def test_contacts_are_where_the_text_shows_them():
    p = Position(SOLO, "recovery")
    me = p.add(0, "Medic", (5, 30))
    p.mission.contacts[1] = board.cell_at(20, 8)
    assert rows(p.activate(me).game, "contacts")[1] == {"present": 1, "east": 15, "south": -22}
    assert p.game.describe().splitlines()[4 + 8][3 + 2 * 20] == "?"


def test_each_rows_action_names_that_rows_thing():
    p = Position()
    tech, medic = p.add(0, "Tech Specialist + Netrunner", (10, 10)), p.add(0, "Medic", (11, 10))
    foes = [p.add(1, "Medic", cell) for cell in ((14, 10), (10, 16))]
    p.lay("+", (4, 4), (12, 2)).activate(tech)

    def chosen(kind, row, *steps, dice=()):
        """The position after the row's action, and the cell that the row gives."""
        twin = p.copy().do(*steps)
        values, (actions,) = rows(twin.game, kind)[row], twin.game.entities[kind].actions.values()
        east, south = (values.get(axis, values.get(f"unit.{axis}")) for axis in ("east", "south"))
        twin.game.apply(actions[row], dice=dice)
        return twin, east is not None and (10 + east, 10 + south)

    for row, foe in enumerate(foes):
        after, cell = chosen("foes", row, "spot_weakness", dice=[6])
        assert (cell, after.unit(foe).exposed) == (at(foe), True)
    after, cell = chosen("friends", 1, "assist")
    assert (cell, after.unit(medic).assisted) == (at(medic), True)
    after, cell = chosen("doors", 1, "override_door", dice=[6])
    assert (cell, after.terrain((12, 2)), after.terrain((4, 4))) == (
        (12, 2),
        board.DOORWAY,
        board.DOOR,
    )
    place = p.game.entities["places"].rows.index("-2+3")
    assert at(chosen("places", place, "move")[0].unit(tech)) == (8, 13)
    south = p.game.entities["directions"].rows.index("south")
    assert chosen("directions", south, "overwatch")[0].unit(tech).arc == board.DIRECTIONS.index(
        "south"
    )


def test_weapons_on_offer_are_given_by_their_values():
    game = ot_envs.new_game(SKIRMISH, seed=0)
    for action in ("recruit_commando", "specialization_0"):
        game.apply(action)
    offered = {}
    for row, action in zip(
        rows(game, "weapons"), game.entities["weapons"].actions["weapon"], strict=True
    ):
        if action in game.legal_actions():
            offered[game.action_name(action)] = {key: n for key, n in row.items() if n}
    assert offered["take Battle Rifle"] == {"cost": 30, "shortest": 7, "longest": 30}
    assert offered["take Shotgun"] == {"cost": 25, "longest": 6, "properties[scatter]": 1}


@pytest.mark.many_games
def test_the_planes_show_the_board_as_the_seat_knows_it():
    p, me, foe = duel("Commando + Flashlight", 12)
    lurker = p.add(1, "Medic", (30, 30))
    p.conceal(lurker)
    p.lay("#", *block(8, 2, 1, 6)).lay("+", (8, 8)).lay("H", (5, 20)).lay("R", *block(20, 20))
    p.activate(lurker).do("move", (33, 30)).activate(foe).do("overwatch", "face_west")
    game = p.activate(me).do("aim_flashlight", "face_south", "move").game
    assert (game.planes().dtype, game.planes().shape[1:]) == (np.uint8, (36, 36))
    assert set(marked(game, "wall")) == set(block(8, 2, 1, 6))
    assert (marked(game, "door"), marked(game, "cover")) == ({(8, 8): 1}, {(5, 20): 2})
    assert marked(game, "height") == dict.fromkeys(block(20, 20), 3)
    assert marked(game, "actor") == marked(game, "friend") == {(2, 10): 1}
    assert (marked(game, "foe"), marked(game, "lost_foe")) == ({(14, 10): 1}, {(30, 30): 2})
    assert marked(game, "friend", "blue") == {(14, 10): 1, (33, 30): 2}
    assert {p.name(cell) for cell in marked(game, "offered")} == {
        n for n in p.legal if "place" in n
    }
    assert not marked(game, "offered", "blue")

    floor = [c for c in block(0, 0, 36, 36) if p.terrain(c) not in (board.WALL, board.DOOR)]

    def seen_from(eye):
        cells = (
            c for c in floor if board.sees(p.state.board, board.cell_at(*eye), board.cell_at(*c))
        )
        return set(cells)

    mine, foes, lurkers = seen_from((2, 10)), seen_from((14, 10)), seen_from((30, 30))
    assert set(marked(game, "actor_sight")) == mine
    assert marked(game, "foe_sight") == {c: (c in foes) + (c in lurkers) for c in foes | lurkers}
    watched = {(x, y) for x, y in foes if 14 - x >= abs(y - 10) and np.hypot(x - 14, y - 10) <= 18}
    assert (
        set(marked(game, "foe_overwatch"))
        == set(marked(game, "friend_overwatch", "blue"))
        == watched
    )
    beam = {(x, y) for x, y in mine if y - 10 >= abs(x - 2) and np.hypot(x - 2, y - 10) <= 6}
    assert set(marked(game, "lit")) == beam
