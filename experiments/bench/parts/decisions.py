"""Decisions a second on one core, beside the peers."""

from importlib.metadata import version
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from ...pages import markdown
from .. import ours, peers
from ..report import rounded
from ..timing import BRIEFLY, fastest, in_turns, pin, ratio

ROUNDS, SECONDS = 21, 0.15
PACKAGES = ("pgx", "jax", "envpool", "open_spiel", "rlcard", "pettingzoo", "gymnasium")

PGX, BACKGAMMON = "Pgx Leduc hold'em", "OpenSpiel backgammon"
PETTINGZOO, BLACKJACK = "PettingZoo Leduc hold'em", "Gymnasium Blackjack"
OPEN_SPIEL = "OpenSpiel Leduc hold'em"

# Ours, with the peer that each is compared with.
PEERS = {
    "HVT, batch": PGX,
    "HVT duel, batch": PGX,
    "Operators Elite 2v2, batch": PGX,
    "Phobos, batch": PGX,
    "Tactics, batch": BACKGAMMON,
    "HVT duel, pettingzoo.make": PETTINGZOO,
    "HVT, gym.make": BLACKJACK,
    "HVT, Game": OPEN_SPIEL,
}


def measure(brief: bool) -> dict[str, Any]:
    pin(1)

    def batch(name: str, sizes: tuple[int, ...] = (1024, 2048, 4096, 8192)) -> Any:
        return fastest(ours.batch(name, size) for size in sizes[: 1 if brief else None])

    # Each peer is next to those that are compared with it.
    contestants = {
        "HVT, batch": batch("hvt"),
        "HVT duel, batch": batch("hvt-duel"),
        PGX: fastest(map(peers.pgx_leduc, (1024,) if brief else (1024, 4096, 16384))),
        "Operators Elite 2v2, batch": batch("operators", (512, 1024, 2048, 4096)),
        "Phobos, batch": batch("phobos"),
        "EnvPool Leduc hold'em": fastest(map(peers.envpool_leduc, (64, 256, 1024, 4096))),
        "Tactics, batch": batch("tactics", (64, 128, 256, 512)),
        BACKGAMMON: peers.open_spiel("backgammon", 2, even_chances=False),
        "HVT duel, pettingzoo.make": ours.aec("ot_envs/HVTDuel-v0"),
        PETTINGZOO: ours.aec("classic/leduc_holdem-v4"),
        "HVT, gym.make": ours.single("hvt"),
        BLACKJACK: peers.blackjack(),
        "HVT, Game": ours.game("hvt"),
        OPEN_SPIEL: peers.open_spiel("leduc_poker", 50, even_chances=True),
        "RLCard Leduc hold'em": peers.rlcard_leduc(),
    }
    rates = in_turns(contestants, *BRIEFLY if brief else (ROUNDS, SECONDS))
    return {
        "versions": {package: version(package) for package in PACKAGES},
        "contestants": {
            name: {"features": one.features, "settings": one.settings, "rates": rates[name]}
            for name, one in contestants.items()
        },
    }


def table(result: dict[str, Any]) -> str:
    contestants = result["contestants"]

    def figures(name: str) -> list[object]:
        one = contestants[name]
        low, middle, high = map(rounded, quantiles(one["rates"]))
        label = f"{name} ({one['settings']})" if one["settings"] else name
        return [label, one["features"], middle, f"{low} to {high}"]

    def against(name: str) -> list[str]:
        return [f"{_times(contestants, name):.2f} x {PEERS[name]}"]

    columns = ["features", "median", "quartiles"]
    versions = ", ".join(f"{package} {number}" for package, number in result["versions"].items())
    mine = (figures(name) + against(name) for name in PEERS)
    theirs = (figures(name) for name in contestants if name not in PEERS)
    return "\n\n".join(
        [
            markdown(["ours", *columns, "ratio"], mine),
            markdown(["peer", *columns], theirs),
            f"With {versions}.",
        ]
    )


def chart(result: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter

    contestants = result["contestants"]
    names = sorted(contestants, key=lambda name: median(contestants[name]["rates"]))
    figure = Figure((8, 5.2), layout="constrained")
    axes = figure.subplots()
    for label, colour, mine in ("ot-envs", "#1f6fb2", True), ("peers", "#8a8a8a", False):
        rows = [row for row, name in enumerate(names) if (name in PEERS) == mine]
        low, middle, high = zip(
            *(quantiles(contestants[names[r]]["rates"]) for r in rows), strict=True
        )
        axes.hlines(rows, low, high, colour, linewidth=2)
        axes.plot(middle, rows, "o", color=colour, label=label)
        for row, value, end in zip(rows, middle, high, strict=True):
            axes.annotate(rounded(value), (end, row), (7, 0), "data", "offset points", va="center")
    axes.set_yticks(range(len(names)), names)
    axes.set_xscale("log")
    axes.set_xlim(right=4 * axes.get_xlim()[1])
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlabel("decisions a second on one core: median and quartiles, log scale")
    axes.set_title("Random legal play. The games differ.", loc="left")
    axes.grid(color="#e8e8e8")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def _times(contestants: dict[str, Any], name: str) -> float:
    return ratio(contestants[name]["rates"], contestants[PEERS[name]]["rates"])
