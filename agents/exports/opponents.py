"""Who plays each seat of a WebAssembly export, at each level, as the compiled code reads it."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ot_envs import InputError, Player
from ot_envs.core.records import zeros
from ot_envs.core.spec import NONE
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Records
from ot_envs.engine.networks.network import Network
from ot_envs.engine.networks.packing import Packed, pack
from ot_envs.engine.standalone import Seating

from ..networks.policy import Policy
from ..networks.tensors import checksum
from ..players.levels import LEVELS, calibration_for, hard_margin
from ..players.loading import can_sit
from ..players.pretrained import PretrainedPlayer, settled
from ..reporting.report import Report
from ..reporting.terminal import remark

Players = Mapping[str | None, Player]  # by seat. None's plays whichever others it can
Margins = dict[str, float]  # by level


class Opponent(NamedTuple):
    policy: Policy
    margins: Margins

    def summary(self) -> Report:
        levels, win_chance = list(self.margins), self.policy.manifest.knows_win_chance
        return {"policy_hash": self.policy.digest, "levels": levels, "win_chance": win_chance}


Table = list[Opponent | None]  # for each seat of one set-up


def seat_opponents(players: Players, configs: Sequence[Config]) -> list[Table]:
    """A policy for a seat plays every seat of that role, so that it fits each set-up's seats."""
    by_role, first = {}, configs[0]
    for name, player in players.items():
        seats = [first.seat_index(name)] if name else range(len(first.seats))
        fitting = [seat for seat in seats if can_sit(player, first, first.seat_names[seat])]
        for seat in fitting or seats[:1]:
            policy = settled(player, first, seat)
            if not isinstance(policy, Policy):
                raise InputError("a torch module or an .onnx file exports only as .onnx")
            policy.check_seat(first, seat)
            if name or first.seats[seat].role not in by_role:
                by_role[first.seats[seat].role] = player, policy, seat
    opponents = {
        role: Opponent(policy, _margins(player, policy, first, seat))
        for role, (player, policy, seat) in by_role.items()
    }
    return [[opponents.get(seat.role) for seat in config.seats] for config in configs]


def _margins(player: Player, policy: Policy, config: Config, seat: int) -> Margins:
    if isinstance(player, PretrainedPlayer):
        levels = {level: PretrainedPlayer(level).policy_for(config, seat) for level in LEVELS}
        return {level: each.network.margin for level, each in levels.items()}
    remark(f"ot-envs: measuring the levels of {policy.source}")
    try:
        calibration = calibration_for(policy)
        return {level: calibration.margin(level) for level in LEVELS}
    except InputError as error:
        remark(f"ot-envs: the export gets only the level hard: {error}")
        return {"hard": hard_margin(policy)}


def pack_opponents(tables: Sequence[Table]) -> tuple[Records, Packed]:
    """Each set-up's `Seating`, and the networks. A level is one more header on the same weights."""
    networks: dict[tuple[str, str], Network] = {}
    headers: dict[tuple[int, float, float], int] = {}

    def header(policy: Policy, part: str, network: Network, *sampling: float) -> int:
        networks.setdefault(key := (checksum("", policy.tensors()), part), network)
        temperature, margin = sampling
        return headers.setdefault((list(networks).index(key), temperature, margin), len(headers))

    seatings = zeros(Seating, len(tables))
    seatings["opponents"]["levels"] = seatings["opponents"]["critic"] = NONE
    for seating, table in zip(seatings, tables, strict=True):
        seating["seats"] = len(table)
        for own, opponent in zip(seating["opponents"], table, strict=False):
            if opponent is None:
                continue
            policy, actor = opponent.policy, opponent.policy.network
            own["levels"][0] = header(policy, "actor", actor, actor.temperature, actor.margin)
            for level, margin in opponent.margins.items():
                place = 1 + list(LEVELS).index(level)
                own["levels"][place] = header(policy, "actor", actor, margin, margin)
            if policy.manifest.knows_win_chance:
                part = "critic" if policy.critic_network else "actor"
                own["critic"] = header(policy, part, policy.critic_network or actor, 0, inf)

    packed = pack(tuple(networks.values()))
    which, temperatures, margins = map(np.array, zip(*headers, strict=True))
    levelled = packed.headers[which]
    levelled["temperature"], levelled["margin"] = temperatures, margins
    return seatings, packed._replace(headers=levelled)
