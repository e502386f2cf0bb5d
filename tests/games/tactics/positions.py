"""Hand-made positions on a bare board. Cells are (column, row), from 0."""

from functools import cache

import ot_envs
from ot_envs.config.names import find_name
from ot_envs.core.records import assign, clear
from ot_envs.core.spec import NONE
from ot_envs.engine.config import first_pack_file
from ot_envs.games.tactics import RULES
from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.data.mapfile import LEGEND
from ot_envs.games.tactics.rules.flow import stages
from ot_envs.games.tactics.rules.flow.turns import MAIN
from ot_envs.games.tactics.rules.state import SIDE_SLOTS
from ot_envs.games.tactics.rules.terrain import board, charts, maps
from ot_envs.games.tactics.rules.units import is_armed
from tests.support import arranging, legal_names, setup_of, state_of

OBJECTIVE, EXTRACTION = (30, 4), (2, 30)
SOLO, CAMPAIGN, SKIRMISH, GM = "tactics", "tactics-campaign", "tactics-skirmish", "tactics-gm"
# With the first pack no drill or special condition is in force, so the printed rules stand alone.
PLAIN, BUILT_IN = first_pack_file(RULES), RULES.pack_file
PROFESSIONAL = catalog.MOTIVATIONS.index("Professional")


@cache
def _bare(name, scenario, options):
    game = ot_envs.new_game(name, seed=0, scenario=scenario, **dict(options))
    state = state_of(game)
    maps.blank(state.board)
    state.board.post_count, state.board.posts[0] = 1, board.cell_at(*OBJECTIVE)
    state.board.objective = state.mission.prize = board.cell_at(*OBJECTIVE)
    state.board.extraction = board.cell_at(*EXTRACTION)
    for field, goal in enumerate((state.board.objective, state.board.extraction)):
        charts.chart(state.board, goal, state.fields[field])
        state.mission.charted[field] = goal
    state.mission.turn, state.mission.wave, state.mission.hurried = 2, MAIN, NONE
    state.mission.threatened, state.mission.motivation = True, PROFESSIONAL
    state.revealed, state.depth = 0b11, 0
    return game


class Position:
    """Units start with no Edge, their reaction spent and their first GUTS check behind them."""

    def __init__(self, name=SKIRMISH, scenario="firefight", pack=PLAIN, **options):
        self.game = _bare(name, scenario, (("pack", pack), *options.items())).clone()
        self.setup, self.pack = setup_of(self.game), self.game.config.pack
        self.house = self.setup.house

    @property
    def state(self):
        return state_of(self.game)

    @property
    def mission(self):
        return self.state.mission

    @property
    def question(self):
        return stages.NAMES[self.state.task.stage]

    @property
    def legal(self):
        return legal_names(self.game)

    def copy(self):
        twin = object.__new__(Position)
        twin.__dict__.update(self.__dict__, game=self.game.clone())
        return twin

    def add(self, side, text, at, **fields):
        """`text` is a kind, then specializations, weapons and items, joined by "+"."""
        state, (kind, *extras) = self.state, (part.strip() for part in text.split("+"))
        slot = next(s for s in range(side * SIDE_SLOTS, 20) if not state.present >> s & 1)
        unit = state.units[slot]
        assign(unit, self.setup.profiles[find_name("kind", kind, catalog.KINDS)].model)
        unit.slot, unit.side, unit.specs, unit.carried = slot, side, 0, 0
        unit.reacted = unit.had_mortal = True
        if unit.kind not in (catalog.ASSET, catalog.CAMERA):
            unit.weapons[:] = self.pack.weapon_number("SMG"), self.pack.weapon_number("Sidearm")
        for extra in extras:
            if extra in catalog.SPECIALIZATIONS:
                unit.specs |= 1 << catalog.SPECIALIZATIONS.index(extra)
            elif extra in catalog.ITEMS:
                unit.carried |= 1 << catalog.ITEMS.index(extra)
            else:
                number = self.pack.weapon_number(extra)
                unit.weapons[int(self.pack.weapons[number].sidearm)] = number
        unit.items, unit.cell = unit.carried, board.cell_at(*at)
        unit.seen_at = unit.cell
        for name, value in fields.items():
            assert name in unit.dtype.names
            setattr(unit, name, value)
        state.present |= 1 << slot
        state.operators |= int(unit.kind < catalog.CLASS_COUNT) << slot
        state.fighters |= int(is_armed(unit)) << slot
        state.sensing |= (unit.carried >> catalog.SENSOR_ARRAY & 1) << slot
        return unit

    def lay(self, symbol, *cells):
        ground = self.state.board
        for cell in (board.cell_at(*at) for at in cells):
            board.lay(ground, cell, LEGEND.get(symbol, board.OPEN))
            ground.contaminated[cell] = symbol == "c"
            if symbol == "+":
                ground.doors[ground.door_count] = cell
                ground.door_count += 1
        return self

    def terrain(self, at):
        return self.state.board.terrain[board.cell_at(*at)]

    def conceal(self, unit):
        self.state.stealthed |= 1 << unit.slot
        unit.ambush = unit.was_hidden = True

    def is_hidden(self, unit):
        return bool(self.state.stealthed >> unit.slot & 1)

    def is_present(self, unit):
        return bool(self.state.present >> unit.slot & 1)

    def begin(self, stage, unit=0, dice=(), **fields):
        """Play from a stage until the next question. Beneath it, a last question stops play."""
        with arranging(self.game) as state:
            state.depth = 0
            stages.push(state, stages.ZONE, 0)
            task = stages.push(state, stage, unit)
            for name, value in fields.items():
                task[name] = value
            clear(state.task)
            state.task.stage, state.to_move = stages.RAPID, 0
        return self.do("pass", dice=dice)

    def activate(self, unit, dice=()):
        return self.begin(stages.BEGIN, unit.slot, dice=dice)

    @property
    def is_idle(self):
        return self.question == "zone"

    def name(self, step):
        """A unit stands for the action that picks it, and a cell for the action that goes there."""
        if isinstance(step, str):
            return step
        if isinstance(step, tuple):
            east, south = (
                step[0] - board.column(self.state.origin),
                step[1] - board.row(self.state.origin),
            )
            return f"place_{east:+}{south:+}"
        return f"{'friend' if step.side == self.state.to_move else 'foe'}_{step.slot % SIDE_SLOTS}"

    def do(self, *steps, dice=()):
        """The dice are the last step's, or None for any; the other steps must roll none."""
        for i, step in enumerate(steps, 1):
            self.game.apply(self.name(step), dice=dice if i == len(steps) else ())
        return self

    def allows(self, *steps):
        twin = self.copy()
        for step in steps[:-1]:
            if twin.name(step) not in twin.legal:
                return False
            twin.do(step)
        return twin.name(steps[-1]) in twin.legal

    def needs(self, *steps, works, then=()):
        """The lowest face with which the steps have their effect; `then` are any further dice."""
        for face in range(1, 7):
            if works(self.copy().do(*steps, dice=[face, *then])):
                return face
        return None

    def unit(self, unit):
        """The same unit in this position."""
        return self.state.units[unit.slot]

    def to_hit(self, target, action="shoot_primary"):
        before = harm(target)
        return self.needs(action, target, works=lambda p: harm(p.unit(target)) != before)

    def fight_margin(self, target):
        """The attacker's modifier less the defender's, from rolls that are neither 1 nor 6."""
        for margin in range(3, -4, -1):
            faces = (2, 2 + margin) if margin >= 0 else (2 - margin, 2)
            if self.copy().do("fight", target, dice=[*faces, 1]).unit(target).locked:
                return margin
        return None


def at(unit):
    return board.column(unit.cell), board.row(unit.cell)


def block(left, top=9, width=3, depth=3):
    return [(left + x, top + y) for x in range(width) for y in range(depth)]


def harm(unit):
    return int(unit.fw), int(unit.mw)


def duel(shooter="Commando", inches=10, target="Medic", name=SKIRMISH, **options):
    """A 4+ shooter at (2, 10), and a target with no armor due east of it."""
    position = Position(name, **options)
    me = position.add(0, shooter, (2, 10))
    me.ratings[catalog.SHOOT] = 4
    return position, me, position.add(1, target, (2 + inches, 10), ar=0)


def guarded(npc, inches=10, name=GM, shooter="Commando", scenario="recovery", pack=PLAIN):
    return duel(shooter, inches, npc, name, scenario=scenario, pack=pack)
