"""Obligations, the three jobs and the sequence between them (§26, §27)."""

import pytest

import ot_envs
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import BUILT_IN, CAMPAIGN, PLAIN, SOLO, Position, duel, harm
from tests.support import feature, legal_names, state_of

MAP = 7  # any face of the map's die
GOING_ON = [MAP, 3]  # the next job's map and motivation


def owing(obligation, *steps, squad="fireteam"):
    game = ot_envs.new_game(CAMPAIGN, seed=1, squad=squad, scenario="recovery", pack=PLAIN)
    for step in (f"obligation_{obligation}", *steps):
        game.apply(step)
    return game


def enemies(game):
    return int(state_of(game).present >> 10).bit_count()


def test_the_obligation_is_rolled_or_picked():
    game = ot_envs.new_game(CAMPAIGN, seed=0)
    assert len(game.legal_actions()) == 7
    game.apply("accept", dice=[3])
    assert "Obligation: unfriendly faction." in game.log()


def test_obligations_that_shape_the_first_job():
    usual = owing(6)
    assert state_of(owing(2, "friend_1")).units["mw"][:3].tolist() == [0, 1, 0]
    assert state_of(owing(3)).mission.alert == state_of(usual).mission.alert + 1
    assert state_of(owing(4, "accept")).funds[0] == state_of(usual).funds[0] - 100
    assert enemies(owing(4, "accept")) == enemies(owing(4, "pass")) - 1 == enemies(usual)
    contacts = [state_of(game).mission.contacts.astype(bool).sum() for game in (usual, owing(5))]
    assert contacts[1] == contacts[0] + 1


def test_a_campaign_squad_has_three_operators_at_least():
    game = owing(
        6, *["recruit_medic", "specialization_0", "pass", "take Sidearm", "pass"] * 2, squad="build"
    )
    assert "pass" not in legal_names(game)


def job(*squad, obligation=catalog.UNFRIENDLY, pack=PLAIN):
    p = Position(CAMPAIGN, "recovery", pack)
    p.state.campaign.obligation, p.mission.bloodied = obligation, True
    return p, *(p.add(0, text, (2 + i, 30)) for i, text in enumerate(squad))


def finish(p, won=True, dice=()):
    """End the job in hand, at its round limit."""
    p.mission.turn, p.mission.carrier = 30, 0 if won else -1
    return p.begin(stages.SCORE, dice=dice)


def skip_to(p, question):
    """Pass on each question, or take its first answer, with any dice, until the one wanted."""
    while p.question != question:
        p.do("pass" if "pass" in p.legal else p.legal[0], dice=None)
    return p


def test_only_the_third_job_decides_the_campaign():
    for number, won, result in ((0, False, 0), (1, True, 0), (2, True, 1), (2, False, -1)):
        p, _ = job("Commando")
        p.state.campaign.job = number
        assert finish(p, won).game.returns == {"squad": result}


@pytest.mark.parametrize("failed", [(), (0,), (1,), (0, 1)])
def test_each_failed_job_adds_to_the_third_jobs_force_and_takes_from_its_clock(failed):
    p, _ = job("Commando", pack=BUILT_IN)
    scenario = next(s for s in p.pack.scenarios if s.name == "recovery")
    usual = scenario.guards + scenario.extra_guards + scenario.patrols
    for number in range(2):
        p.state.present |= 1
        p.state.units[0].cell = p.state.board.extraction
        skip_to(finish(p, number not in failed, dice=None), "sector")
        setbacks = [p.pack.jobs[n] for n in failed if number == 1]
        expected = [*usual, *(name for lost in setbacks for name in lost.added_guards)][:10]
        assert [catalog.KINDS[u.kind] for u in p.state.units[10:] if p.is_present(u)] == expected
        rounds = scenario.rounds - sum(lost.lost_rounds for lost in setbacks)
        assert feature(p.game, "terms.rounds_left") == pytest.approx(rounds)
    assert all(lost.added_guards and lost.lost_rounds for lost in p.pack.jobs[:2])


def test_the_fallen_return_at_two_mortal_wounds_or_are_lost():
    for dice, roster in (([4, 1], 0b11), ([3], 0b01)):
        p, _, fallen = job("Commando", "Marksman")
        p.begin(stages.OUT, fallen.slot, dice=[6, 6])
        assert (finish(p, dice=dice).state.operators, fallen.mw) == (roster, 2)
    p, me = job("Commando")
    assert p.begin(stages.OUT, me.slot, dice=[3]).game.returns == {"squad": -1}


def test_flesh_wounds_clear_and_a_medic_treats_one_operator():
    p, first, second, _ = job("Commando", "Commando", "Medic")
    first.fw, first.mw, second.mw = 2, 1, 2
    assert finish(p).needs(second, works=lambda after: after.unit(second).mw == 1) == 4
    p.do(second, dice=[4])
    assert (harm(first), p.question) == ((0, 1), "downtime")


def test_without_a_medic_each_of_the_wounded_rolls_guts():
    p, first, second = job("Commando", "Commando")
    first.mw = second.mw = 1
    assert sorted(finish(p, dice=[4, 3]).state.units["mw"][:2]) == [0, 1]


def test_an_old_wound_heals_only_with_a_medic_or_in_downtime():
    p, me, mate = job("Commando", "Marksman + Medkit", obligation=catalog.OLD_WOUND)
    p.begin(stages.OLD_WOUND).do(me)
    assert not p.activate(mate).allows("field_stabilize")
    worse, tended = p.copy(), p.copy()
    assert finish(p, dice=[]).do("downtime_recover", dice=[4]).unit(me).mw == 0
    me.mw = 1  # a new wound is like any other
    assert p.begin(stages.RECOVERY, dice=[4]).unit(me).mw == 0

    worse.unit(me).mw = 2
    assert skip_to(finish(worse, dice=[4]).do("downtime_train"), "sector").unit(me).mw == 1
    assert worse.begin(stages.RECOVERY, dice=[]).unit(me).mw == 1

    tended.activate(tended.add(0, "Medic", (2, 31))).do("field_stabilize", me, dice=[4])
    tended.unit(me).mw = 1
    assert tended.activate(mate).allows("field_stabilize")


def test_clearing_a_jam_makes_a_stressed_weapon_clean_for_one_mission_only():
    p, me = job("Commando")
    me.stressed[0] = me.jammed[0] = True
    assert not p.activate(me).do("clear_jam_primary", dice=[4]).unit(me).stressed[0]
    assert finish(p).unit(me).stressed[0]


def test_a_mortal_wound_or_a_fallen_operator_rules_out_platinum():
    for mw, mortal, dice, tier in (
        (0, 0, [], catalog.PLATINUM),
        (0, 1, [6], catalog.GOLD),
        (2, 0, [6, 6], catalog.GOLD),
    ):
        p, _, mate = job("Commando", "Marksman")
        p.mission.bloodied, mate.had_mortal, mate.mw = False, False, mw
        p.begin(stages.WOUND, mate.slot, mortal=mortal, dice=dice)
        assert finish(p, dice=None).state.campaign.tier == tier


def test_a_campaigns_hvt_is_gene_forged():
    for name, forged in ((CAMPAIGN, 1), (SOLO, 0)):
        game = ot_envs.new_game(name, seed=0, squad="fireteam", scenario="elimination")
        if name == CAMPAIGN:
            game.apply("obligation_6")
        state = state_of(game)
        assert state.units[state.mission.quarry].carried >> catalog.GENE_FORGED & 1 == forged


def test_downtime():
    p, me = job("Commando + Last Line")
    me.stressed[0], me.mw, p.state.campaign.heat = True, 1, 1
    finish(p, dice=[1])
    assert not p.copy().do("downtime_rest").unit(me).stressed[0]
    assert (
        p.copy().do("downtime_train", "Heavy Weapons").unit(me).specs == 1 << catalog.HEAVY_WEAPONS
    )
    assert p.copy().do("downtime_lay_low").state.campaign.heat == 0
    assert p.needs("downtime_recover", works=lambda after: harm(after.unit(me)) == (1, 0)) == 4
    assert p.needs("downtime_acquire", works=lambda after: after.question == "kit") == 4
    for face, contacts in ((3, 1), (4, 0)):
        after = skip_to(p.copy().do("downtime_intel", dice=[face]), "sector")
        assert (
            after.mission.contacts.astype(bool).sum()
            == p.setup.scenarios[catalog.RECOVERY].contacts - 1 + contacts
        )


def test_acquiring_is_one_purchase_at_the_supply_states_prices():
    p, me = job("Commando", obligation=catalog.CLEAN_SLATE)
    p.mission.supply = catalog.STRAINED
    assert finish(p).needs("downtime_acquire", works=lambda after: after.question == "kit") == 5
    p.do("downtime_acquire", dice=[5]).do("take_frag_grenade")
    assert 1000 - p.state.funds[0] == 35 * (100 + p.house.scarcity_markup) // 100 > 35
    assert (me.items, p.question) == (1 << catalog.FRAG, "requisition")


@pytest.mark.parametrize(
    ("won", "progress", "bloodied", "offered", "supply"),
    [
        (False, False, True, 0, catalog.CRITICAL),
        (False, True, True, 3, catalog.CRITICAL),
        (True, True, True, 6, catalog.STRAINED),
        (True, True, False, 9, catalog.OPERATIONAL),
    ],
)
def test_the_outcome_sets_the_requisition_tier_and_supply(won, progress, bloodied, offered, supply):
    p, _ = job("Commando")
    p.mission.progress, p.mission.bloodied = progress, bloodied
    finish(p, won).do("downtime_train").do("specialization_0", dice=None)
    assert sum(name.startswith("requisition") for name in p.legal) == offered
    assert skip_to(p, "sector").mission.supply == supply


def test_the_first_jobs_pay_goes_to_the_debt_and_a_side_job_earns_xp():
    p, _ = job("Commando", obligation=catalog.DEBT)
    assert finish(p).do("downtime_train").do("specialization_0", dice=GOING_ON).question == "sector"
    earned = [
        finish(job("Commando", obligation=o)[0]).state.units[0].xp for o in (0, catalog.SIDE_JOB)
    ]
    assert earned[1] - earned[0] == p.house.xp_for_success > 0


def test_a_hot_job_leaves_heat_that_starts_the_next_at_a_higher_alert():
    p, _ = job("Commando")
    p.mission.alert = catalog.HOT
    assert skip_to(finish(p, won=False), "sector").mission.alert == catalog.TENSE


def requisitioning(name):
    p, me = job("Commando")
    p.mission.bloodied, p.state.campaign.job = True, 0
    finish(p).state.campaign.tier = catalog.PLATINUM
    return skip_to(p, "requisition").do(f"requisition_{name}", dice=None), me


def test_requisitions_that_act_before_the_job():
    p, me = requisitioning("extra_edge")
    assert skip_to(p, "sector").unit(me).edge == 2
    assert (
        skip_to(requisitioning("resupply_drop")[0], "sector").mission.supply == catalog.OPERATIONAL
    )
    assert not skip_to(requisitioning("pre_op_intel")[0], "sector").mission.contacts.any()
    p, me = requisitioning("black_budget_gear")
    assert (p.question, p.state.funds[0]) == ("kit", 1000 + p.house.black_budget)
    p, me = requisitioning("ghost_protocol")
    assert skip_to(p, "deployment").do("advance_directly", dice=None).is_hidden(me)


def supported(requisition):
    p, me, foe = duel(inches=25, target="Elite Standard", name=CAMPAIGN, scenario="recovery")
    p.state.campaign.requisition = requisition
    return p, me, foe


def test_requisitions_that_act_during_the_job():
    p, me, foe = supported(catalog.AIR_SUPPORT)
    assert not p.activate(me).do("call_air_support", foe).is_present(foe)
    p.add(1, "Grunt", (20, 10))
    assert not p.activate(me).allows("call_air_support")

    p, me, _ = supported(catalog.HARDENED_TRANSPORT)
    for turn, wounds in ((p.house.transport_rounds, 0), (p.house.transport_rounds + 1, 1)):
        p.mission.turn = turn
        assert p.begin(stages.BLAST, 10, waiting=1 << me.slot, dice=[3]).unit(me).fw == wounds

    p, _, _ = supported(catalog.COMMAND_OVERRIDE)
    assert p.begin(stages.ROUND, dice=[]).question == "priority"

    p, me, _ = supported(catalog.EXTRACTION_GUARANTEE)
    me.cell, p.mission.alert = board.cell_at(2, 30), catalog.BLOWN
    p.begin(stages.OUT, p.add(0, "Medic", (9, 9)).slot, dice=[6, 6])
    assert (finish(p, dice=[]).question, p.mission.victor) == ("patient", 0)


def test_evolutions_are_earned_once_by_a_trigger():
    def offered(p):
        finish(p, dice=None)
        while p.question not in ("evolution", "sector"):
            p.do("pass" if "pass" in p.legal else p.legal[0], dice=None)
        return p.question == "evolution"

    p, me = job("Commando")
    assert not offered(p.copy())
    failing, securing, unseen, slayer = (p.copy() for _ in range(4))
    failing.unit(me).mw = 2
    securing.mission.prize = me.cell
    securing.activate(me).do("interact_by_tact", dice=[6])
    unseen.conceal(unseen.unit(me))
    unseen.mission.turn = 1
    for _ in range(3):
        assert not unseen.unit(me).distinguished
        unseen.mission.turn = 1
        unseen.begin(stages.END_PHASE, dice=[2, 1])
    veteran = securing.copy()
    veteran.unit(me).evolution = catalog.PHANTOM
    assert [offered(case) for case in (failing, securing, unseen, veteran)] == [
        True,
        True,
        True,
        False,
    ]
    assert securing.do("evolve_phantom", dice=None).unit(me).evolution == catalog.PHANTOM

    slayer.mission.scenario, slayer.mission.quarry = catalog.ELIMINATION, 10
    slayer.add(1, "HVT", (30, 4), mw=1)
    assert slayer.begin(stages.WOUND, 10, source=me.slot, mortal=True).unit(me).distinguished


def evolved(evolution):
    p, me, foe = duel()
    me.evolution, me.evolved_after = evolution, 0
    return p, me, foe


def test_last_operator_standing_adds_one_for_the_round():
    p, me, foe = evolved(catalog.LAST_STANDING)
    p.begin(stages.OUT, p.add(0, "Medic", (5, 5)).slot, dice=[6, 6])
    assert p.activate(me).to_hit(foe) == 3
    p.begin(stages.ROUND, dice=[2, 1])
    foe.reacted = True
    assert p.activate(me).to_hit(foe) == 4


def test_hard_to_kill_turns_the_first_mortal_wound_into_a_flesh_wound():
    p, me, _ = evolved(catalog.HARD_TO_KILL)
    assert [harm(p.begin(stages.WOUND, me.slot, mortal=1).unit(me)) for _ in range(2)] == [
        (1, 0),
        (0, 1),
    ]


def test_phantom_enters_stealth_from_cover_once():
    p, me, _ = evolved(catalog.PHANTOM)
    assert not p.activate(me).allows("phantom")
    assert p.lay("L", (3, 10)).activate(me).do("phantom").is_hidden(me)
    p.state.stealthed = 0
    assert not p.activate(me).allows("phantom")


def test_weight_of_command_gives_an_ally_one_free_action_once():
    p, me, _ = evolved(catalog.WEIGHT_OF_COMMAND)
    near, far = p.add(0, "Medic", (2, 16)), p.add(0, "Medic", (2, 17))
    assert not p.activate(me).allows("weight_of_command", far)
    p.do("weight_of_command", near, "move", (3, 16))
    assert (p.state.task.unit, me.actions, p.allows("weight_of_command")) == (me.slot, 2, False)


def test_nothing_left_to_lose_adds_one_in_the_next_missions_first_round():
    for turn, number, face in ((1, 0, 3), (2, 0, 4), (1, 1, 4)):
        p, me, foe = evolved(catalog.NOTHING_TO_LOSE)
        p.mission.turn, p.state.campaign.job = turn, number
        assert p.activate(me).to_hit(foe) == face


def test_xp_raises_a_rating_a_step_at_a_time():
    p, me = job("Medic")
    me.xp = 2 * p.house.xp_cost
    skip_to(finish(p), "advancement")
    assert not p.allows("improve_opint")
    assert p.do("improve_shoot").unit(me).ratings[catalog.SHOOT] == 4
    assert skip_to(p.do("improve_shoot", dice=None), "sector").unit(me).ratings[catalog.SHOOT] == 2
    assert me.xp == p.house.xp_for_success + p.house.xp_for_survival
