"""Fights that turn on a natural roll, a ledge or Stealth (ruling 6)."""

import pytest

from tests.games.tactics.positions import SOLO, at, block, duel, guarded, harm
from tests.support import feature


@pytest.mark.parametrize(
    ("stronger", "faces", "attacker_wins"),
    [
        ("attacker", (1, 2), False),
        ("attacker", (5, 6), False),
        ("defender", (6, 5), True),
        ("defender", (2, 1), True),
        ("attacker", (1, 1), True),
        ("defender", (1, 1), False),
        ("attacker", (6, 6), True),
        ("defender", (6, 6), False),
    ],
)
def test_a_natural_one_loses_a_fight_and_a_six_wins_unless_both_roll_it(
    stronger, faces, attacker_wins
):
    p, me, foe = duel(inches=1)
    favourite = me if stronger == "attacker" else foe
    favourite.led = favourite.stimmed = True
    p.activate(me).do("fight", foe, dice=[*faces, 1])
    assert (foe.locked, me.locked) == (attacker_wins, not attacker_wins)


@pytest.mark.parametrize(("faces", "stands", "needs"), [((6, 5), 0, 6), ((1, 2), 1, 1)])
def test_a_defender_who_may_spend_edge_is_told_how_a_natural_roll_stands(faces, stands, needs):
    p, me, foe = duel(inches=1)
    foe.edge, foe.led, foe.stimmed = 1, True, faces[0] == 6
    p.activate(me).do("fight", foe, dice=faces)
    assert (feature(p.game, "roll_passed"), feature(p.game, "roll_needs")) == (stands, needs)


@pytest.mark.parametrize(
    ("mine", "theirs", "fights"),
    [(".", "R", False), ("R", ".", False), ("R", "R", True), ("P", "R", True), (".", "S", True)],
)
def test_nobody_fights_across_a_sheer_three_inches(mine, theirs, fights):
    p, me, foe = duel(inches=1)
    p.lay(mine, at(me)).lay(theirs, at(foe)).activate(me)
    assert p.allows("fight", foe) == fights
    me.locked = True
    assert p.activate(me).allows("move") != fights


def test_a_charge_at_a_roof_goes_by_its_stairs():
    p, me, foe = duel(inches=1)
    p.lay("R", *block(3)).lay("S", (3, 11)).activate(me).do("fight", foe)
    assert p.name((3, 11)) in p.legal
    assert p.name((2, 9)) not in p.legal
    assert p.do((3, 11), dice=[4, 3, 1]).unit(foe).locked


def test_the_ai_shoots_at_a_roof_that_it_cannot_fight_up_to():
    p, me, guard = guarded("Grunt", 1, SOLO)
    p.lay("R", at(me)).activate(guard, dice=None)
    log = " ".join(p.game.log())
    assert "fires at" in log
    assert "fight" not in log


def test_a_stealthed_enemy_whose_place_is_known_may_be_fought_but_not_shot():
    p, me, foe = duel(inches=3)
    p.conceal(foe)
    assert not p.activate(me).allows("shoot_primary")
    p.do("fight", foe).do((4, 10), dice=[4, 3, 2])
    assert (harm(foe), p.is_hidden(foe)) == ((1, 0), False)


def test_one_that_could_have_moved_must_be_found_before_a_fight():
    p, me, foe = duel(inches=2)
    p.conceal(foe)
    p.activate(foe).do("end_activation")
    assert not p.activate(me).allows("fight")
    assert p.do("move", (5, 10), (3, 10)).allows("fight", foe)  # it walks into the foe


def test_the_ai_fights_a_stealthed_operator_whose_place_it_knows():
    for drift, fought in ((0, True), (12, False)):
        p, me, guard = guarded("Grunt", 1, SOLO)
        p.conceal(me)
        me.drift = drift
        assert ("E0: fight." in p.activate(guard, dice=None).game.log()) == fought
