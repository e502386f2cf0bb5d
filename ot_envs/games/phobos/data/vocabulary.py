"""The effects that cards and the Special Actions Table are written in (§12, §16)."""

from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from ot_envs.config.models import Model, Name
from ot_envs.core import bits

Symbol = Literal["leader", "cyber", "nano", "sniper", "pilot"]
SYMBOLS: tuple[Symbol, ...] = get_args(Symbol)
VALUES = (*SYMBOLS, "combat")
LEADER, CYBER, NANO, SNIPER, PILOT, STRENGTH = range(len(VALUES))

Verb = Literal[
    "nothing", "gain_ops", "lose_ops", "raise_net", "lower_net", "gain_tp", "lose_tp",
    "reinforce", "recruit", "repair", "crash", "eliminate", "give_up",
    "skill", "net_run", "reveal", "capture", "revert", "move", "build",
    "remove_card", "reshuffle_card",
    "net_check", "if_team_has", "challenge", "combat", "swarm", "choose",
    "scatter",
]  # fmt: skip
VERBS: tuple[Verb, ...] = get_args(Verb)
(
    NOTHING, GAIN_OPS, LOSE_OPS, RAISE_NET, LOWER_NET, GAIN_TP, LOSE_TP,
    REINFORCE, RECRUIT, REPAIR, CRASH, ELIMINATE, GIVE_UP,
    SKILL, NET_RUN, REVEAL, CAPTURE, REVERT, MOVE, BUILD,
    REMOVE_CARD, RESHUFFLE_CARD,
    NET_CHECK, IF_TEAM_HAS, CHALLENGE, COMBAT, SWARM, CHOOSE,
    SCATTER,
    OBJECTIVE, MEET_OBJECTIVE,  # these two are made from mission cards
) = range(len(VERBS) + 2)  # fmt: skip

# Sets of verbs.
JOINING = bits.of((REINFORCE, RECRUIT))
HARMING = bits.of((CRASH, ELIMINATE, GIVE_UP))
ON_UNITS = JOINING | HARMING | bits.only(REPAIR)
SELECTING = ON_UNITS | bits.only(REVERT)  # the player picks units or installations

MAX_AMOUNT = 9

_BRANCHES = ("then", "otherwise")
_COUNTED = ("gain_ops", "lose_ops", "raise_net", "lower_net", "gain_tp", "lose_tp", "net_run")
_ON_UNITS = tuple(VERBS[verb] for verb in bits.members(ON_UNITS))
_KEYS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*_COUNTED, "revert", "scatter"), ("amount",)),
    **dict.fromkeys(_ON_UNITS, ("amount", "units", "symbols")),
    **dict.fromkeys(("combat", "swarm"), ("extra", "stakes", *_BRANCHES)),
    "skill": ("amount", "symbols"),
    "net_check": _BRANCHES,
    "if_team_has": ("units", "symbols", *_BRANCHES),
    "challenge": ("amount", "symbols", *_BRANCHES),
    "choose": ("between",),
}


class Effect(Model):
    do: Verb
    amount: int = Field(default=1, ge=1, le=MAX_AMOUNT)
    units: tuple[Name, ...] = ()  # kinds or names; none means any
    symbols: tuple[Symbol, ...] = ()
    extra: int = Field(default=0, ge=-MAX_AMOUNT, le=MAX_AMOUNT)  # OPFOR units
    stakes: int = Field(default=0, ge=0, le=MAX_AMOUNT)  # the card's Win/Lose number
    then: "tuple[Effect, ...]" = ()
    otherwise: "tuple[Effect, ...]" = ()
    between: "tuple[tuple[Effect, ...], ...]" = ()

    @model_validator(mode="after")
    def _fits_its_verb(self) -> Self:
        keys = _KEYS.get(self.do, ())
        for key, field in Effect.model_fields.items():
            if key not in ("do", *keys) and getattr(self, key) != field.default:
                raise ValueError(f"{self.do} takes no {key}; it takes: {', '.join(keys) or 'none'}")
        if self.do in ("skill", "challenge") and not self.symbols:
            raise ValueError(f"{self.do} needs symbols; choose from: {', '.join(SYMBOLS)}")
        if self.do == "choose":
            # An option's action is named after the effect that it starts with.
            starts = {option[0].do for option in self.between if option}
            if len(starts) < max(2, len(self.between)):
                raise ValueError(
                    "choose needs two or more lists in between, each starting with another effect"
                )
        return self

    def branches(self) -> "tuple[tuple[Effect, ...], tuple[Effect, ...]]":
        """What follows a success and a failure, with Win/Lose spelt out as two choices."""
        if not self.stakes:
            return self.then, self.otherwise
        win, lose = self._either("gain_ops", "raise_net"), self._either("lose_ops", "lower_net")
        return (win, *self.then), (lose, *self.otherwise)

    def _either(self, *verbs: Verb) -> "Effect":
        options = tuple((Effect(do=verb, amount=self.stakes),) for verb in verbs)
        return Effect(do="choose", between=options)


Effects = tuple[Effect, ...]


def flattened(effects: Effects) -> list[Effect]:
    """These effects and all that are nested in them."""
    found = list(effects)
    for effect in found:
        for branch in (*effect.branches(), *effect.between):
            found += branch
    return found
