"""Operator Tactics' packs, options and maps at their limits."""

from ot_envs.games.tactics.data import catalog
from ot_envs.games.tactics.data.pack import (
    Item,
    Motivation,
    Npc,
    OperatorClass,
    Reinforcements,
    Scenario,
    TacticsPack,
)
from ot_envs.games.tactics.rules.state import SIDE_SLOTS
from ot_envs.games.tactics.rules.terrain.board import MAX_DOORS, MAX_POSTS, SIZE

EXAMPLES = 8  # for each mode
_NPCS = catalog.TIERS + catalog.MACHINES
_GUARDS = [name for name in _NPCS if name != "HVT"]


def _scenario(make, name):
    force = [make.pick("guard", _GUARDS) for _ in range(make.pick("force", range(SIDE_SLOTS)))]
    posted, patrolling = sorted(make.rng.randint(0, len(force)) for _ in range(2))
    return make.table(
        Scenario,
        name=name,
        guards=force[:posted],
        patrols=force[posted:patrolling],
        extra_guards=force[patrolling:],
        events=[make.pick("event", catalog.HAPPENINGS) for _ in range(6)],
    )


def pack(make):
    make.given |= {
        "Weapon.bands": lambda: make.some("bands", catalog.BANDS, 1),
        "Weapon.properties": lambda: make.some("properties", catalog.PROPERTIES),
        "Weapon.cost": lambda: make.pick("weapon", [0, 1, 30, 1200]),
        "OperatorClass.cost": lambda: make.pick("class", [0, 1, 66, 133]),
        "Npc.specializations": lambda: make.some("skills", catalog.SPECIALIZATIONS),
        "Npc.items": lambda: make.some("items", catalog.ITEMS),
        "Npc.drills": lambda: make.some("drills", catalog.DRILLS),
        "Job.added_guards": lambda: make.some("added", _GUARDS),
        "Item.only": lambda: make.pick("only", [None, *catalog.CLASSES, None]),
        "Motivation.surrenders": lambda: make.pick("surrenders", catalog.SURRENDERS),
        "Job.scenarios": lambda: make.some("jobs", catalog.SCENARIOS, 1),
        "Job.supply": lambda: make.pick("supply", catalog.SUPPLY_STATES),
    }
    made = make.table(
        TacticsPack,
        game="tactics",
        classes=[make.table(OperatorClass, name=name) for name in catalog.CLASSES],
        npcs=[make.table(Npc, name=name) for name in _NPCS],
        items=[make.table(Item, name=name) for name in catalog.ITEMS],
        motivations=[make.table(Motivation, name=name) for name in catalog.MOTIVATIONS],
        scenarios=[_scenario(make, name) for name in catalog.SCENARIOS],
        reinforcements=make.table(
            Reinforcements,
            **{wave: make.pick("wave", _GUARDS) for wave in ("staged", "hot", "blown")},
        ),
        presets=[],
    )
    made["jobs"][-1].update(added_guards=[], lost_rounds=0)
    made["weapons"][0].update(sidearm=True, cost=make.pick("sidearm", [0, 1, 10]))
    weapons = [weapon["name"] for weapon in made["weapons"]]
    for profile in made["classes"]:
        profile["usual_weapon"] = make.rng.choice(weapons)
    for profile in made["npcs"]:
        profile["weapons"] = make.rng.choices(weapons, k=len(profile["weapons"]))
    return made


def _map(make):
    """A few kinds of terrain strewn at random, on an open table or in one winding corridor."""
    rng = make.rng
    ground = rng.sample(".LHDPRS/#clhdprs", rng.randint(1, 4)) + ["."] * rng.choice([0, 1, 9])
    rows = [rng.choices(ground, k=SIZE) for _ in range(SIZE)]
    if make.pick("winding", [False, True]):
        for y in range(1, SIZE - 1, 2):
            rows[y] = ["#"] * SIZE
            rows[y][0 if y % 4 == 1 else -1] = "."
    marks = "OX" + "G" * make.pick("posts", range(MAX_POSTS + 1))
    marks += "+" * make.pick("doors", range(MAX_DOORS + 1))
    lines = [0, 1, SIZE - 2, SIZE - 1] if make.pick("edges", [False, True]) else range(SIZE)
    cells = [(x, y) for x in lines for y in range(SIZE)]
    for mark, (x, y) in zip(marks, rng.sample(cells, len(marks)), strict=True):
        rows[y][x] = mark
    return "\n".join(map("".join, rows))


def _squad(make):
    if make.rng.random() < 0.7:
        return ["build"]
    return make.rng.choices(catalog.CLASSES, k=make.rng.randint(1, 6))


def options(make, model, pack):
    make.given["SkirmishOptions.blue_squad"] = lambda: _squad(make)
    drawn = make.rng.random() < 0.8
    return make.table(model, squad=_squad(make), map=_map(make) if drawn else "generated")
