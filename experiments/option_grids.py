"""For each game: the defaults first, then settings that use every option which names no file."""

from typing import Any

Grid = list[dict[str, Any]]

_HVT: Grid = [
    {},
    {"difficulty": "easy"},
    {"difficulty": "hard"},
    {"difficulty": "impossible"},
    {"pool": "generic"},
    {"pool": "all"},
    {"balanced_draw": True},
    {"difficulty": "easy", "team": ["medic"] * 4},
    {"target": "Harlan Vex"},
    {"criticals": "tagged"},
    {"wounded_deploy": "free"},
]
_OPERATORS: Grid = [
    {},
    {"mode": "elite"},
    {"mode": "elite", "team_size": 1},
    {"mode": "elite", "team_size": 5, "seats": "characters"},
    {"red": ["Fox", "Hammer", "Dozer"], "blue": ["Stalker", "Goliat", "Hawk"], "mode": "elite"},
    {"mission": "capture_the_point"},
    {"mission": "capture_the_point", "mode": "elite", "team_size": 3},
    {"mission": "hostage_rescue", "team_size": 1},
    {"mission": "hostage_rescue", "mode": "elite", "seats": "characters"},
    {"variants": ["renegades"]},
    {"variants": ["renegades", "perfect_soldiers"], "red": ["Coyote"]},
    {"variants": ["renegades", "jungle"], "team_size": 4, "seats": "characters"},
    {"variants": ["commanders"], "team_size": 3, "mission": "hostage_rescue"},
    {"variants": ["commanders", "perfect_soldiers"], "team_size": 4},
    {"variants": ["jungle"], "team_size": 5, "mission": "capture_the_point"},
    {"variants": ["perfect_soldiers"], "mission": "hostage_rescue"},
]
_PHOBOS: Grid = [
    {},
    {"campaign": True},
    {"campaign": True, "campaign_failures": 2, "team_points": 30},
    {"mission": "Phobos Rising"},
    {"team_points": 15, "ops_cards": 10},
    {"ops_cards": 1},
    {"every_positive_counts": True},
    {"burnout_cancelling": "required"},
    {"burnout_cancelling": "optional"},
    {"team": ["Cyber 1", "Leader 1", "Logic Bomb", "Attack Shuttle"]},
    {"max_operations": 2},
]
_TACTICS: Grid = [
    {},
    {"scenario": "extraction", "visibility": "dark", "supply": "strained"},
    {"scenario": "elimination", "budget": "advanced", "squad": "full splice", "pressure": 2},
    {"scenario": "sabotage", "fixed_checks": "attribute"},
    {"scenario": "recovery", "supply": "critical", "budget": "solo", "squad": "fireteam"},
    {"scenario": "surveillance", "visibility": "dim", "budget": "standard"},
    {"scenario": "firefight", "visibility": "bright"},
]

OPTION_GRIDS: dict[str, Grid] = {
    "hvt": _HVT,
    "hvt-duel": [
        *_HVT,
        {"hvt_picks_target": True},
        {"hvt_picks_target": True, "difficulty": "easy"},
    ],
    "hvt-coop": [*_HVT, {"players": 3}, {"players": 4}],
    "operators": _OPERATORS,
    "phobos": _PHOBOS,
    "tactics": _TACTICS,
    "tactics-campaign": _TACTICS,
    "tactics-skirmish": [*_TACTICS, {"squad": "hammer", "blue_squad": "build"}],
    "tactics-gm": _TACTICS,
}
