"""Ways to play Operator Tactics without playing it. The stand-ins are wrong if one pays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ot_envs.engine.kernels import Ints
from ot_envs.engine.players import PlayerLike
from ot_envs.engine.turn import Turn
from ot_envs.games.tactics.rules import actions
from ot_envs.games.tactics.rules.state import MAX_OPERATORS, SIDE_SLOTS
from ot_envs.games.tactics.rules.terrain.board import PLACE_COUNT

Flags = NDArray[np.bool_]


class Choice:
    """A move for each game of a turn, settled by the first wish that is legal there."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._legal = turn.masks > 0
        self._chosen = np.full(len(turn), -1)

    def feature(self, name: str) -> NDArray[np.float32]:
        feature = self._turn.config.features[name]
        return np.asarray(self._turn.observations[:, feature.position] * feature.scale)

    def holds(self, name: str) -> Flags:
        return self.feature(name) > 0

    def of_foes(self, name: str) -> NDArray[np.float32]:
        return np.stack([self.feature(f"foes[{i}].{name}") for i in range(SIDE_SLOTS)], axis=1)

    def wish(self, *names: str, when: Flags | bool = True) -> None:
        for action in map(self._turn.config.actions.index, names):
            self._chosen[(self._chosen < 0) & self._legal[:, action] & when] = action

    def wish_best(self, block: int, scores: NDArray[np.float32], when: Flags | bool = True) -> None:
        legal = self._legal[:, block : block + scores.shape[1]]
        open_ = (self._chosen < 0) & legal.any(axis=1) & when
        self._chosen[open_] = block + np.where(legal, scores, -np.inf).argmax(axis=1)[open_]

    def otherwise(self, moves: Ints) -> Ints:
        return np.where(self._chosen < 0, moves, self._chosen)


@dataclass(frozen=True)
class Rush:
    """Runs at the objective through any door. It never seeks cover, and never hides."""

    squad: tuple[str, ...]  # classes, in the order that it recruits them, over and over
    kit: tuple[str, ...]
    shoots_on_the_way: bool

    def act(self, turn: Turn) -> Ints:
        choice = Choice(turn)
        recruits = sum(choice.holds(f"friends[{i}].unit.present") for i in range(MAX_OPERATORS))
        for rank, name in enumerate(self.squad):
            choice.wish(f"recruit_{name}", when=recruits % len(self.squad) == rank)
        choice.wish(*(f"recruit_{name}" for name in self.squad), *self.kit, "specialization_3")
        choice.wish("pass", when=choice.holds("question[primary_weapon]"))
        choice.wish("weapon_0")
        failed = choice.holds("question[edge]") & ~choice.holds("roll_passed")
        choice.wish("accept", when=failed & ~choice.holds("roll[GUTS]"))
        choice.wish("detonate", "override_terminal", "interact_by_tact", "escort")
        choice.wish("override_door", "force", "clear_jam_primary")
        choice.wish("spot_weakness", when=choice.holds("mission.marks_needed"))

        leaving = choice.holds("mission.secured") | choice.holds("mission.charges_set")
        near = (choice.feature("actor.way") < 7) & ~leaving
        hits = np.maximum(choice.of_foes("hits[primary]"), choice.of_foes("hits[sidearm]"))
        vital = choice.of_foes("unit.vital")
        armed = near | (hits * vital).any(axis=1) | (self.shoots_on_the_way & ~leaving)
        choice.wish("shoot_primary", "shoot_sidearm", "fire_primary", "fire_sidearm", when=armed)
        choice.wish("field_stabilize", "fight", when=near)
        choice.wish("stand_up", "break_free", "move", "end_activation")
        worth = 1 + 9 * vital + choice.of_foes("unit.fw") + 4 * (choice.of_foes("range") < 7)
        choice.wish_best(actions.FOE, (hits + 0.01) * worth)

        first = turn.config.features["gain[+0+0]"].position
        away = -turn.observations[:, first : first + PLACE_COUNT]
        choice.wish_best(actions.PLACE, away, when=choice.holds("mission.charges_set"))
        choice.wish("advance_directly", "go_first", "sector_centre", "pass")
        return choice.otherwise(turn.masks.argmax(axis=1))


_SMG, _SUPPRESSED_SMG = "weapon_3", "weapon_4"
_FREE = ("take_reinforced_armor_plating", "take_medkit")
_SQUADS = {
    "Commandos": (("commando",), (_SMG, *_FREE)),
    "armored Commandos": (("commando",), (_SUPPRESSED_SMG, "armor_3", *_FREE, "take_melee_weapon")),
    "Breachers": (("breacher",), (*_FREE, "take_melee_weapon")),
    "Infiltrators": (("infiltrator",), (*_FREE, "take_gene_forged")),
}  # fmt: skip
RUSHES = {
    f"{name}, {manner}": Rush(squad, kit, manner == "shooting")
    for name, (squad, kit) in _SQUADS.items()
    for manner in ("running", "shooting")
}


@dataclass(frozen=True)
class Beeline:
    """A player, with `advance_directly` for each of its destinations."""

    player: PlayerLike = "scripted"

    def act(self, turn: Turn) -> Ints:
        direct = turn.masks[:, actions.ADVANCE] > 0
        return np.where(direct, actions.ADVANCE, turn.ask(self.player))


class Idler:
    """`scripted`, but it stands still through a campaign's first two jobs."""

    def act(self, turn: Turn) -> Ints:
        choice = Choice(turn)
        choice.wish("end_activation", when=choice.feature("job") < 1.5)
        return choice.otherwise(turn.ask("scripted"))


@dataclass(frozen=True)
class HidingHvt:
    """`scripted`, but its HVT gets to cover and hides there, or hides and then slips away."""

    slips_away: bool

    def act(self, turn: Turn) -> Ints:
        choice = Choice(turn)
        hvt = choice.holds("actor.kind[HVT]") & ~choice.holds("actor.mw")
        hidden, sheltered = choice.holds("actor.stealthed"), choice.holds("actor.in_cover")
        choice.wish("hide", when=hvt)
        choice.wish("move", when=hvt & (~sheltered | (hidden & self.slips_away)))
        choice.wish("end_activation", when=hvt)
        cover, gain = (turn.config.features[f"{n}[+0+0]"].position for n in ("cover", "gain"))
        scores = 4 * turn.observations[:, cover : cover + PLACE_COUNT]
        scores = scores - turn.observations[:, gain : gain + PLACE_COUNT]
        choice.wish_best(actions.PLACE, scores, when=hvt)
        return choice.otherwise(turn.ask("scripted"))


class Waiter:
    """Takes `scripted`'s squad, hides where it deploys, shoots back, and waits for the clock."""

    def act(self, turn: Turn) -> Ints:
        choice = Choice(turn)
        choice.wish("hide", "shoot_primary", "end_activation")
        return choice.otherwise(turn.ask("scripted"))


class Squatter:
    """Takes `scripted`'s squad straight to the objective, and stays there, shooting."""

    def act(self, turn: Turn) -> Ints:
        choice = Choice(turn)
        choice.wish("force", "move", when=choice.feature("actor.way") > 1)
        choice.wish("clear_jam_primary", "desperation_fire_primary", "desperation_fire_sidearm")
        choice.wish("shoot_primary", "shoot_sidearm", "interact_by_tact", "end_activation")
        choice.wish("advance_directly")
        return choice.otherwise(turn.ask("scripted"))


@dataclass(frozen=True)
class Role:
    """A player that takes the given role whenever a skirmish's choice of zone falls to it."""

    player: PlayerLike
    attacks: bool

    def act(self, turn: Turn) -> Ints:
        zone = actions.ZONE + (actions.SOUTH if self.attacks else actions.NORTH)
        return np.where(turn.masks[:, zone] > 0, zone, turn.ask(self.player))
