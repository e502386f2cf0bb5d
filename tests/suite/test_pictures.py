"""The picture in a browser: its spots, and its text."""

import re
import unicodedata
from xml.etree import ElementTree

import numpy as np
import pytest

import ot_envs
from ot_envs.engine.game import drawing_of
from ot_envs.render.canvas import Canvas
from ot_envs.render.svg import to_svg

# The moves that name a card, a unit or a cell. Each can be clicked whenever it is legal.
POINTED = {
    "hvt-duel": r".*",
    "operators": r"(character|friend|enemy)_\d+",
    "phobos": r"(cell|unit|hit)_.*",
    "tactics-skirmish": r"(place|foe|friend|door|face)_.*",
}


@pytest.mark.parametrize("name", POINTED)
def test_every_move_that_names_a_thing_has_a_spot(name):
    options = {"mode": "elite", "variants": "renegades"} if name == "operators" else {}
    game, checked = ot_envs.new_game(name, seed=1, **options), 0
    while not game.is_over and checked < 60:
        legal = game.legal_actions()
        if wanted := {a for a in legal if re.fullmatch(POINTED[name], game.actions[a])}:
            svg = ElementTree.fromstring(to_svg(drawing_of(game, None).drawing, legal))
            spots = (
                shape.get("data-actions").split() for shape in svg.iterfind(".//*[@data-actions]")
            )
            assert wanted <= {int(action) for spot in spots for action in spot} <= set(legal)
            checked += 1
        game.apply(game.ask("scripted"))
    assert checked


def test_accents_are_drawn():
    def drawn(text):
        canvas = Canvas(120, 30)
        canvas.text((4, 4), text)
        return np.asarray(canvas.finish()).tobytes()

    names = ["Cecile", "Cécile", "Cècile", "Cęcile", "Cěcile", "C\uffffcile"]
    assert len(set(map(drawn, names))) == len(names)
    assert drawn(unicodedata.normalize("NFD", "Cécile")) == drawn("Cécile")
