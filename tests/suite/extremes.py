"""Packs and options at the limits of their models, read from the models themselves.

Each game's tests/games/*/extremes.py adds what a schema does not say, such as names that must
agree. A limit that is loosened in a model is tried at its new value.
"""

from functools import cache
from itertools import count

from hypothesis import strategies as st

_LEANINGS = ("high", "low", "ends", "any", "same")
_NO_LIMIT = 2**40
_LONG_LIST = 8


@cache
def _schema(model):
    return model.model_json_schema()


class Maker:
    """Hypothesis picks a leaning for each key, so that every life is 1 or every price 0 at once.

    The thousand or so single values come from a generator that it seeds.
    """

    def __init__(self, draw):
        self.rng = draw(st.randoms(use_true_random=True))
        self._draw, self._leanings, self._numbers = draw, {}, count()
        self._definitions = {}
        self.given = {}  # by "Model.key": a function that makes its value

    def pick(self, key, choices):
        if key not in self._leanings:
            self._leanings[key] = self._draw(st.sampled_from(_LEANINGS)), self.rng.random()
        leaning, share = self._leanings[key]
        if leaning == "any":
            return self.rng.choice(choices)
        if leaning == "same":
            return choices[int(share * len(choices))]
        return choices[{"low": 0, "high": -1}.get(leaning, -self.rng.randrange(2))]

    def some(self, key, choices, least=0, most=None):
        """Distinct members of `choices`."""
        sizes = range(least, min(len(choices), most or len(choices)) + 1)
        return self.rng.sample(choices, self.pick(f"{key} size", sizes))

    def name(self):
        start = f"Ü{next(self._numbers)} "
        return start + self.pick("name", ["x", "{0} %s", "名" * (60 - len(start))])

    def table(self, model, **given):
        self._definitions |= _schema(model).get("$defs", {})
        return self._table(_schema(model), given)

    def _table(self, schema, given):
        if "$ref" in schema:
            schema = self._definitions[schema["$ref"].rpartition("/")[2]]
        keys = {key: part for key, part in schema["properties"].items() if key not in given}
        made = {key: self._value(f"{schema['title']}.{key}", part) for key, part in keys.items()}
        return made | given

    def _value(self, key, schema):
        if key in self.given:
            return self.given[key]()
        match schema:
            case {"$ref": _}:
                return self._table(schema, {})
            case {"anyOf": kinds}:
                return self._value(key, self.pick(f"{key} kind", kinds))
            case {"const": value}:
                return value
            case {"enum": choices}:
                return self.pick(key, choices)
            case {"type": "integer"}:
                low, high = schema.get("minimum", -_NO_LIMIT), schema.get("maximum", _NO_LIMIT)
                return self.pick(key, range(low, high + 1))
            case {"type": "boolean"}:
                return self.pick(key, [False, True])
            case {"type": "array", "items": items}:
                sizes = range(schema.get("minItems", 0), schema.get("maxItems", _LONG_LIST) + 1)
                return [self._value(f"{key}[]", items) for _ in range(self.pick(key, sizes))]
            case {"type": "string"}:
                return self.name()
        return None
