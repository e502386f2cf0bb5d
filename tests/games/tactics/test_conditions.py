"""A scenario's special conditions (§25): work, Sustaining (§19), the alarm and the compound."""

import pytest

import ot_envs
from ot_envs.games.tactics import RULES
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import BUILT_IN, GM, PLAIN, SKIRMISH, SOLO, Position, at, duel
from tests.support import edited_pack, feature, refusal, state_of


def at_work(scenario, kind="Commando", pack=BUILT_IN, name=GM):
    p = Position(name, scenario, pack)
    if scenario == "extraction":
        p.mission.quarry = p.add(1, "Hostile Asset", (30, 4)).slot
    return p, p.add(0, kind, (30, 5))


@pytest.mark.parametrize(
    ("scenario", "kind", "work"),
    [
        ("recovery", "Commando", "interact_by_tact"),
        ("sabotage", "Breacher", "interact_by_tact"),
        ("sabotage", "Tech", "override_terminal"),
        ("extraction", "Commando", "escort"),
    ],
)
def test_an_armed_enemy_at_hand_stops_work_on_the_objective(scenario, kind, work):
    def may_work(npc="Grunt", beyond=0, wall=False, pack=BUILT_IN):
        p, me = at_work(scenario, kind, pack)
        p.add(1, npc, (30 - clearance - beyond, 4))
        return p.lay("#" if wall else ".", (29, 4)).activate(me).allows(work)

    clearance = at_work(scenario)[0].setup.scenarios[catalog.SCENARIOS.index(scenario)].clearance
    assert not may_work()
    assert all([may_work(beyond=1), may_work(wall=True), may_work("Camera"), may_work(pack=PLAIN)])


def test_a_carrier_moves_at_half_mobi_and_a_wound_may_make_it_drop_the_objective():
    p, me = at_work("recovery", name=SOLO)
    p.activate(me).do("interact_by_tact", dice=[4]).activate(me)
    assert [p.allows("move", (30, y)) for y in (8, 9)] + [p.allows("sprint")] == [
        True,
        False,
        False,
    ]
    p.do("move", (30, 8))
    assert p.copy().begin(stages.WOUND, me.slot, dice=[4]).mission.carrier == me.slot
    p.begin(stages.WOUND, me.slot, dice=[3])
    assert (p.mission.carrier, p.mission.prize) == (-1, me.cell)
    assert p.activate(me).allows("move", (30, 14))


def test_an_escort_sustains_until_it_moves_alone_and_nobody_else_may_take_over():
    p, me = at_work("extraction", name=SOLO)
    mate = p.add(0, "Medic", (31, 7))
    assert not p.activate(me).allows("escort", (30, 9))
    p.do("escort", (30, 8))
    p.add(1, "Grunt", (29, 7))
    assert (p.activate(mate).allows("escort"), p.activate(me).allows("escort")) == (False, True)
    assert not p.copy().begin(stages.WOUND, me.slot, dice=[3]).activate(me).allows("escort")
    assert at(p.do("move", (30, 14)).unit(me)) == (30, 14)
    assert not me.burdened


def test_an_escort_that_has_been_parted_from_the_vip_is_relieved():
    p, me = at_work("extraction", name=SOLO)
    parted = p.add(0, "Medic", (20, 20), burdened=True)
    p.activate(me).do("escort")
    assert (me.burdened, parted.burdened) == (True, False)


def test_charges_are_sustained_until_the_end_phase():
    p, me = at_work("sabotage", "Breacher")
    mate = p.add(0, "Medic", (2, 30))
    p.activate(me).do("interact_by_tact", dice=[4]).do("move", (30, 8))
    assert not p.activate(mate).allows("detonate")
    assert not p.copy().begin(stages.WOUND, me.slot, dice=[3]).mission.armed
    assert not p.copy().begin(stages.OUT, me.slot, dice=[6, 6]).mission.armed
    assert p.begin(stages.END_PHASE, dice=[2, 1]).activate(mate).allows("detonate")


def test_the_alarm_leaves_only_the_lockdowns_rounds():
    p, _ = at_work("recovery")
    lockdown = p.setup.scenarios[catalog.RECOVERY].lockdown
    p.activate(p.add(1, "Camera", (20, 5)))
    assert feature(p.game, "terms.lockdown") == lockdown < feature(p.game, "terms.rounds_left")
    p.do("raise_alarm", dice=[6])
    assert feature(p.game, "mission.rounds_left", "squad") == lockdown
    for rounds, result in ((lockdown - 1, 0), (lockdown, -1)):
        later = p.copy()
        later.mission.turn += rounds
        assert later.begin(stages.SCORE, dice=None).game.returns["squad"] == result


def test_a_tracked_hvt_shows_its_place_at_each_end_phase_but_keeps_its_stealth():
    for pack, known_at in ((BUILT_IN, (12, 10)), (PLAIN, (20, 20))):
        p, _, hvt = duel(target="HVT", scenario="elimination", pack=pack)
        p.mission.quarry, hvt.seen_at, hvt.drift = hvt.slot, board.cell_at(20, 20), 14
        p.conceal(hvt)
        assert p.begin(stages.END_PHASE, dice=[2, 1]).is_hidden(hvt)
        assert hvt.seen_at == board.cell_at(*known_at)


def test_a_tied_firefight_goes_to_whoever_held_the_zone_last():
    for pack, result in ((BUILT_IN, -1), (PLAIN, 0)):
        p, me, foe = duel(pack=pack)
        foe.cell = board.cell_at(30, 5)
        p.begin(stages.SCORE, dice=[2, 1])
        p.mission.turn, me.cell = 30, board.cell_at(30, 3)
        assert (p.begin(stages.SCORE).game.returns["red"], p.game.is_over) == (result, True)


def test_a_locked_compound_has_four_doors_and_no_gateway():
    for pack, doors, gateway_cells in ((BUILT_IN, 4, 0), (PLAIN, 2, 4)):
        terrain = state_of(ot_envs.new_game(SOLO, seed=0, pack=pack)).board.terrain
        assert [(terrain == k).sum() for k in (board.DOOR, board.DOORWAY)] == [doors, gateway_cells]


def test_a_skirmish_has_its_own_terms(tmp_path):
    terms = ("skirmish = { rounds = ", "skirmish = { centred = true, locked = false, rounds = ")
    pack = edited_pack(RULES, tmp_path, terms)
    solo, skirmish = (
        state_of(ot_envs.new_game(name, seed=0, scenario="extraction", pack=pack)).board
        for name in (SOLO, SKIRMISH)
    )
    assert (solo.door_count, skirmish.door_count) == (4, 2)
    assert board.row(solo.objective) < 14 < board.row(skirmish.objective)


def test_a_gm_has_its_own_terms(tmp_path):
    pack = edited_pack(RULES, tmp_path, ("gm = { lockdown = 8,", "gm = { lockdown = 11,"))
    games = (ot_envs.new_game(name, scenario="extraction", pack=pack) for name in (SOLO, GM))
    assert [feature(game, "terms.lockdown") for game in games] == [4, 11]


def test_the_last_job_has_no_later_one_to_change(tmp_path):
    pack = edited_pack(RULES, tmp_path, ('["elimination"],', '["elimination"], lost_rounds = 1,'))
    with refusal("jobs #3", "no later one"):
        ot_envs.new_game(SOLO, pack=pack)
