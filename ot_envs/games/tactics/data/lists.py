"""Squads given as text. They are bought by the rules that a player buys by."""

from collections.abc import Sequence

from ot_envs.config.names import find_name, words
from ot_envs.core import bits
from ot_envs.core.bits import members
from ot_envs.core.records import assign, scratch
from ot_envs.core.table import Table
from ot_envs.errors import InputError, unknown

from ..rules.mission import squad
from ..rules.state import MAX_OPERATORS, State, Unit
from . import catalog
from .options import FORMATS, SoloOptions
from .pack import TacticsPack
from .setup import Setup, copy_values


def prepare(setup: Setup, pack: TacticsPack, options: SoloOptions) -> None:
    copy_values(setup, pack, options)
    state, table = scratch(State), scratch(Table)
    for side, given in enumerate(options.squads()):
        squad.disband(state, setup, side)
        if not squad.classes_for(state, setup, side):
            raise InputError(f"the pack's prices allow no squad: {_limits(setup, options)}")
        if [words(entry) for entry in given] == [("build",)]:
            continue
        for entry in _expand(pack, given):
            try:
                _buy(state, setup, table, pack, side, entry)
            except _OverLimitError as error:
                raise InputError(f"squad {entry!r}: {error}; {_limits(setup, options)}") from None
        if not squad.is_complete(state, setup, side):
            raise InputError(f"squad {list(given)} is incomplete; {_limits(setup, options)}")
    setup.listed = state.operators
    for slot in members(setup.listed):
        assign(setup.squads[slot], state.units[slot])


class _OverLimitError(Exception):
    pass


def _limits(setup: Setup, options: SoloOptions) -> str:
    limits = FORMATS[options.budget]
    return (
        f"budget {options.budget!r} is {limits.points} points for {setup.minimum} to "
        f"{MAX_OPERATORS} operators, at most {limits.per_class} of a class"
        + ", with every role (Combat, Recon, Support)"
        * limits.every_role
    )


def _expand(pack: TacticsPack, given: Sequence[str]) -> Sequence[str]:
    for preset in pack.presets:
        if [words(entry) for entry in given] == [words(preset.name)]:
            return preset.operators
    if len(given) == 1 and "+" not in given[0]:
        try:
            find_name("class", given[0], catalog.CLASSES)
        except InputError:
            choices = ["build", *(preset.name for preset in pack.presets), *catalog.CLASSES]
            raise unknown("squad", given[0], choices) from None
    return given


def _buy(
    state: State, setup: Setup, table: Table, pack: TacticsPack, side: int, entry: str
) -> None:
    kind, specialization, weapons, armor, items = pack.order(entry)
    _require(squad.classes_for(state, setup, side), kind, catalog.CLASSES[kind])
    unit = state.units[squad.recruit(state, setup, table, side, kind)]
    squad.specialize(table, unit, specialization)
    _arm(state, setup, table, pack, unit, weapons)
    for level in armor:
        if level != unit.ar:
            _require(squad.armor_for(state, setup, unit), level, pack.armor[level].name)
            squad.armor_up(state, setup, table, unit, level)
    for item in items:
        _require(squad.items_for(state, setup, unit), item, catalog.ITEMS[item])
        squad.equip(state, setup, table, unit, item)


def _arm(
    state: State, setup: Setup, table: Table, pack: TacticsPack, unit: Unit, weapons: list[int]
) -> None:
    usual = next(c.usual_weapon for c in pack.classes if c.name == catalog.CLASSES[unit.kind])
    sidearms = [number for number, weapon in enumerate(pack.weapons) if weapon.sidearm]
    defaults = pack.weapon_number(usual), min(sidearms, key=lambda n: pack.weapons[n].cost)
    for hand in catalog.HANDS:
        named = [number for number in weapons if (number in sidearms) == hand]
        if len(named) > 1:
            raise _OverLimitError("an operator has one primary weapon and one sidearm")
        number = named[0] if named else defaults[hand]
        _require(squad.weapons_for(state, setup, unit, hand), number, pack.weapons[number].name)
        squad.arm(state, setup, table, unit, number)


def _require(allowed: int, member: int, name: str) -> None:
    if not bits.has(allowed, member):
        raise _OverLimitError(f"{name} breaks a limit on points, class or gear slots")
