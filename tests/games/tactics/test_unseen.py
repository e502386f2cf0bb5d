"""Nothing that a unit in Stealth does unseen shows to the other side (ruling 15)."""

import pytest

from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain.board import cell_at
from tests.games.tactics.positions import GM, at, block, duel
from tests.support import feature, state_of


def lurking(kind="Marksman + Suppressed SMG", watcher="Commando", inches=16, **fields):
    """Blue's one unit is in Stealth, in plain line of sight of red's."""
    p, me, foe = duel(watcher, inches, kind)
    p.conceal(foe)
    for name, value in fields.items():
        setattr(foe, name, value)
    return p, me, foe


def red_view(p):
    game = p.game
    numbers = game.observe("red")["observation"].tobytes(), game.planes("red").tobytes()
    return numbers, game.describe("red"), game.log("red")


def red_history(p, foe, moves):
    """Each different view that red has during blue's activation, and what it has at the end."""
    views = [red_view(p.activate(foe))]
    for move in moves:
        step, dice = move if isinstance(move, list) else (move, ())
        if (view := red_view(p.do(step, dice=dice))) != views[-1]:
            views.append(view)
    assert p.is_idle
    p.activate(p.state.units[0])
    world = state_of(p.game.resample("red", seed=3))
    guess = at(world.units[foe.slot]), world.watching, red_view(p)
    return views, p.legal, p.game.key("red"), p.game.picture("red").tobytes(), guess


UNSEEN = {
    "one move": ({}, ["move", (18, 14), "end_activation"]),
    "two moves": ({}, ["move", (18, 14), "move", (21, 14)]),
    "a sprint": ({}, ["sprint", (25, 10), (27, 10)]),
    "overwatch": ({}, ["overwatch", "face_west"]),
    "steady aim": ({}, ["steady_aim"]),
    "standing up": ({"prone": True}, ["stand_up", "end_activation"]),
    "a jam": ({"jammed": 1}, ["clear_jam_primary", "end_activation"]),
    "a stressed jam": (
        {"jammed": 1, "stressed": 1},
        [["clear_jam_primary", [5]], "end_activation"],
    ),
    "edge": ({"edge": 1}, [["read_the_room", [2]], ["accept", [5]], "end_activation"]),
}


@pytest.mark.parametrize("deed", UNSEEN)
@pytest.mark.many_games
def test_what_it_does_unseen_looks_like_doing_nothing(deed):
    fields, moves = UNSEEN[deed]
    idle, busy = (lurking(**fields) for _ in range(2))
    assert red_history(busy[0], busy[2], moves) == red_history(idle[0], idle[2], ["end_activation"])
    assert busy[0].game.log("blue") != idle[0].game.log("blue")


@pytest.mark.many_games
def test_an_open_shot_does_not_tell_whether_it_has_an_action_left():
    histories = []
    for before, after in (([], []), (["move", (18, 10)], []), ([], ["move", (18, 14)])):
        p, me, foe = lurking()
        me.reacted = False
        shot = ["shoot_primary", me, ["pass", [1]]]
        histories.append(red_history(p, foe, [*before, *shot, *(after or ["end_activation"])]))
    assert histories[0] == histories[1] == histories[2]


def test_it_is_asked_to_end_its_activation_even_with_nothing_left():
    p, me, foe = lurking(prone=True)
    p.activate(foe).do("stand_up", "shoot_primary", me, dice=[1])
    assert p.legal == ["end_activation"]


def test_its_place_stays_known_if_it_was_seen_to_spend_every_action():
    p, me, foe = lurking()
    p.activate(foe).do("desperation_fire_primary", me, dice=[1]).do(me, dice=[2])
    assert (p.is_hidden(foe), feature(p.activate(me).game, "foes[0].drift")) == (True, 0)


def test_how_far_it_may_be_grows_with_each_activation():
    p, _, foe = lurking()
    for activations in (1, 2):
        p.activate(foe).do("end_activation")
        assert feature(p.game, "foes[0].drift", "red") == activations * 2 * foe.mobi


@pytest.mark.parametrize(("move", "drift"), [((22, 14), 0), ((22, 11), 12)])
def test_a_move_that_is_split_around_hiding_may_go_on_unseen(move, drift):
    p, _, foe = duel(inches=20)
    foe.mobi, foe.cell = 6, cell_at(22, 8)
    p.lay("#", *block(21, 0, 1, 30)).activate(foe).do("move", move, "hide", dice=[4])
    assert feature(p.game, "foes[0].drift", "red") == drift


@pytest.mark.many_games
def test_a_guts_check_that_it_makes_unseen_does_not_show():
    histories = []
    for face in (1, 6):
        p, _, foe = lurking()
        p.activate(foe).do("end_activation")
        check = p.begin(stages.WITNESS, foe.slot, waiting=1 << foe.slot, dice=[face])
        assert foe.lost == (face == 1)
        histories.append(red_history(check, foe, ["end_activation"]))
    assert histories[0] == histories[1]


@pytest.mark.many_games
def test_a_sensor_array_shows_its_place_and_no_more():
    idle, busy = (lurking(watcher="Commando + Sensor Array", inches=10) for _ in range(2))
    watching = red_history(busy[0], busy[2], ["overwatch", "face_north"])
    assert watching == red_history(idle[0], idle[2], ["end_activation"])
    assert feature(busy[0].game, "foes[0].drift") == 0


def test_an_unseen_overwatch_shows_once_it_stops_a_move():
    p, me, foe = lurking()
    p.activate(foe).do("overwatch", "face_west").activate(me)
    assert "Overwatch" not in p.game.describe("red")
    p.do("move", (5, 10), "pass")
    assert "B0 Marksman: at 19/11, unhurt, Stealth, Overwatch west" in p.game.describe("red")


def test_opening_a_door_shows_where_it_was_then():
    p, _, guard = duel(inches=16, target="Grunt", name=GM)
    p.conceal(guard)
    p.lay("#", *block(20, 0, 1, 20)).lay("+", (20, 10)).activate(guard).do("move", (22, 10))
    assert "last seen 21/11" in p.game.describe("squad")


def test_an_emp_that_strikes_it_shows_where_it_is():
    p, me, foe = lurking(watcher="Tech Specialist + EMP Device", inches=12)
    p.activate(foe).do("move", (10, 10), "end_activation")
    p.activate(me).do("throw_emp_device", (8, 10), dice=[4])
    assert feature(p.game, "foes[0].unit.east", "red") == 8


@pytest.mark.many_games
def test_a_resampled_world_keeps_none_of_its_secrets():
    worlds = []
    for moves in ([], ["stand_up"], ["stand_up", "move"], ["overwatch"]):
        p, _, foe = lurking(prone=True)
        world = p.activate(foe).do(*moves).game.resample("red", seed=1)
        worlds.append((world.describe("blue"), world.legal_actions(), state_of(world).depth))
        assert "Prone" in worlds[-1][0]
    assert all(world == worlds[0] for world in worlds)


@pytest.mark.many_games
def test_a_resampled_world_may_have_it_on_overwatch_only_if_it_had_the_time():
    for wounds, possible in ((0, True), (1, False)):
        p, me, foe = lurking(mw=wounds)
        p.activate(foe).do("end_activation").activate(me)
        watching = {bool(state_of(p.game.resample("red", seed)).watching) for seed in range(12)}
        assert watching == {False, possible}


@pytest.mark.many_games
def test_who_holds_the_zone_does_not_show_where_it_is():
    held = []
    for destination in ((30, 7), (30, 13)):
        p, _, foe = duel(scenario="surveillance")
        p.mission.attacker, foe.cell = 1, cell_at(30, 10)
        foe.seen_at = foe.cell
        p.conceal(foe)
        p.activate(foe).do("move", destination).begin(stages.SCORE, dice=None)
        assert "zone held ? of 2" in p.game.describe("red")
        world = state_of(p.game.resample("red", seed=0))
        views = [feature(p.game, "mission.held", seat) for seat in ("blue", "red")]
        held.append((*views, (world.mission.held, world.mission.last_holder)))
    assert [seen[:2] for seen in held] == [(1, 0), (0, 0)]
    assert held[0][2] == held[1][2]
