"""The notes beside the moves. The numbers are worked out from the rulebook."""

import pytest

from ot_envs.engine.game import scene_of
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.rules import actions
from ot_envs.games.tactics.view import glosses
from ot_envs.games.tactics.view.notes import action_note
from tests.games.tactics.positions import Position, duel


def note(p, step):
    assert p.name(step) in p.legal
    action = actions.ACTIONS.names.index(p.name(step))
    verb = actions.ACTIONS.verbs[action]
    return action_note(scene_of(p.game), verb, action - verb)


@pytest.mark.parametrize(
    "kind", ["SPECIALIZATIONS", "ITEMS", "OBLIGATIONS", "DOWNTIMES", "REQUISITIONS", "EVOLUTIONS"]
)
def test_everything_has_a_short_gloss(kind):
    table, house = getattr(glosses, kind), Position().house
    assert sorted(table) == list(range(len(getattr(catalog, kind))))
    for text in (each.format(house=house) for each in table.values()):
        assert 0 < len(text) <= 70
        assert text == text.lower().rstrip(".")


def test_a_shot_counts_armor_range_and_cover():
    """§11: SHOOT 2+ against AR 1 is a 3, with -1 for long range and -1 for light cover."""
    p = Position()
    me, foe = p.add(0, "Commando + Battle Rifle", (2, 10)), p.add(1, "Medic", (22, 10))
    p.lay("L", (21, 10)).activate(me)
    assert note(p, "shoot_primary") == "B0 needs 5+ (33%)"
    assert note(p.do("shoot_primary"), foe).startswith("needs 5+ (33%), range 20, light cover")


def test_hiding_and_its_reroll_count_a_wound():
    """§9 and §17: TACT 4+, at -1 for a Mortal Wound. §7: the reroll needs the same."""
    p = Position()
    me = p.add(0, "Commando", (2, 10), mw=1, edge=1)
    p.lay("L", (3, 10)).activate(me)
    assert note(p, "hide").startswith("needs 5+ (33%); go into stealth")
    p.do("hide", dice=[4])
    assert note(p, "accept") == "roll again; needs 5+ (33%)"
    assert note(p, "pass") == "keep the roll, and save the edge"


def test_a_fight_counts_surprise():
    """§12, §19 and §5: +1 for a melee weapon, +2 from Stealth and +1 for Close Cuts."""
    p, me, foe = duel("Infiltrator + Close Cuts + Melee Weapon", inches=1)
    p.conceal(me)
    assert "Fight at +4 against +0" in note(p.activate(me).do("fight"), foe)


def test_a_carrier_advances_to_the_extraction_point():
    p, me, _ = duel(scenario="recovery")
    p.activate(me).do("move")
    assert note(p, "advance_directly").endswith("towards the objective")
    p.mission.carrier = me.slot
    assert note(p, "advance_directly").endswith("towards the extraction point")
