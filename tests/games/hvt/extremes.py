"""HVT's packs and options at their limits."""

from ot_envs.games.hvt.data.options import DIFFICULTIES
from ot_envs.games.hvt.data.pack import ARCHETYPES, HvtPack

EXAMPLES = 12  # for each mode


def pack(make):
    make.given["TargetCard.threshold"] = lambda: make.pick("tier", [2, 4, 5])
    made = make.table(HvtPack, game="hvt")
    for card in made["challenges"]:
        skilled = make.some("skilled", ARCHETYPES)
        good = make.pick("good", range(len(skilled) + 1))
        card.update(good=skilled[:good], ordinary=skilled[good:])
    return made


def options(make, model, pack):
    made = make.table(model, team=None, target=None)
    if make.rng.random() < 0.3:
        team = make.rng.choices(pack["operators"], k=DIFFICULTIES[made["difficulty"]].operators)
        made.update(team=[card["name"] for card in team], target=pack["targets"][-1]["name"])
    return made
