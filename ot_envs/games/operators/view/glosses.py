"""What a move does, in a few words, for somebody who has not read the rulebook."""

from ..data import pack
from ..data.tokens import ARMOR, BLAST, FLASH, LIFE, MONEY, NOTHING, PIERCING, SHOT
from ..rules import actions, agenda
from ..rules.abilities import PER_VEST
from ..rules.evaluation import DRONE_PERIOD, REVIVED_LIFE

_STUN = "the enemy's next draw is a single token"
RUBBER_BULLET = f"no damage, but {_STUN}"

ABILITIES = {
    pack.SURVEILLANCE: "may give up a drawn token to make the enemy draw a new hand",
    pack.DRONE: f"1 extra damage for each {DRONE_PERIOD} tokens the enemy plays in a battle",
    pack.BULLET_STORM: "each bullet drawn earns an extra draw, which counts if it is one too",
    pack.GUERILLA_TACTICS: "gains 1 armor for each knife drawn, ahead of the damage",
    pack.SCOUT: "once a draw, may have one enemy token drawn again",
    pack.KNIFE_SPECIALIST: "+1 damage with knives",
    pack.GRENADE_SPECIALIST: "may aim grenades at one enemy, for +1 damage that ignores armor",
    pack.NANOTECHNOLOGY: f"survives one knockout a combat, with {REVIVED_LIFE} life",
    pack.COMMANDER: "may pass the armor and life of a draw to one teammate",
    pack.VETERAN: "gear from this character's own board is worth 1 more",
    pack.ADRENALIN_BURST: "may cash a money token in for 1 life",
    pack.FIRST_AID: "each healing token drawn also heals every teammate by 1",
    pack.SLEDGEHAMMER: "after each battle, may remove one drawn token from the game",
    pack.REGENERATION: "heals 1 more with each healing token",
    pack.SACRIFICE: "may step in and suffer one token a draw for a fighting teammate",
    pack.IMPENETRABLE: "armor stops even the damage that would ignore it",
    pack.CAMOUFLAGE: f"each vest drawn may cancel up to {PER_VEST} tokens of the enemy's draw",
    pack.TARGET_SCOPE: "+1 damage with bullets, but not with 3-bullets",
    pack.RUBBER_BULLET: "may trade a bullet's damage to cut the enemy's next draw to one token",
    pack.TEAMWORK: "each money token drawn also gives every teammate 1 armor",
}

MOVES = {
    actions.STOP: "end this battle, and go on to the purchases",
    actions.DRAW_EXTRA: "one more token, which counts only if it is a bullet or a 3-bullet",
    actions.FOCUS: "they hit only the enemy fighter, for +1 damage that ignores armor",
}

# By stage. Where passing is the only answer, nobody is asked.
PASSES = {
    agenda.BAN: "ban nothing more",
    agenda.SURVEILLANCE: "leave both draws as they are",
    agenda.SCOUT: "leave the enemy's draw as it is",
    agenda.CAMOUFLAGE: "leave the enemy's draw as it is",
    agenda.BULLET_STORM: "draw no more",
    agenda.AIM: "use the draw as it stands",
    agenda.SACRIFICE: "leave the damage to the fighter",
    agenda.RECIPIENT: "keep all of this draw's armor and life",
    agenda.SPLIT: "keep the armor and life that are left",
    agenda.ADRENALIN: "take the money that is left as money",
    agenda.GRENADE: "trash nothing with this grenade",
    agenda.PURCHASE: "buy nothing more, and keep the money",
    agenda.SLEDGEHAMMER: "trash nothing",
    agenda.SWAP: "keep the team in its order",
    agenda.RESULT: "end the game",
}

_EFFECTS = {
    PIERCING: "{} damage that ignores armor",
    SHOT: "{} damage, to armor first",
    BLAST: "{} damage to every enemy, and may trash one of its team's drawn tokens",
    FLASH: _STUN,
    ARMOR: "{} armor",
    LIFE: "{} life",
    MONEY: "${} to spend after a battle",
    NOTHING: "does nothing, and takes up a place in the draw",
}


def token(effect: int, value: int) -> str:
    """A flash-bang has a value only under a card that gives it one."""
    return f"{value} damage, and " * bool(effect == FLASH and value) + _EFFECTS[effect].format(
        value
    )
