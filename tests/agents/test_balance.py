import json
import os
import re
from html.parser import HTMLParser
from math import sqrt
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_agents.balance import measure
from ot_agents.balance.page import render
from ot_agents.balance.samples import PURPOSE, Sample, difference
from ot_agents.hvt.solver.draws import Solver
from ot_agents.rollouts.episodes import episode_batch, play_out
from ot_envs.engine.config import configure
from ot_envs.engine.players import Lineup
from ot_envs.engine.single import Single
from ot_envs.games import hvt, operators
from tests.suite.games import every_game
from tests.support import edited_pack, run_python

# From an independent exact model.
HARD, IMPOSSIBLE = 0.095758686, 0.007138617


class Page(HTMLParser):
    """The tags, attributes and text that a browser would find."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.pieces = set(), [], []
        self.feed(html)
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.pieces.append(data)


def table(report, title):
    (found,) = (t for t in report["tables"] if t["title"] == title)
    return found


def rows(report, title):
    return {row["name"]: row for row in table(report, title)["rows"]}


def logs(game, episodes, **options):
    """The log and side 0's result of each game that a report plays."""
    config = configure(game, options)
    lineup = Lineup(config, range(len(config.seats)), "scripted")
    for episode in range(episodes):
        batch = Single.copy_of(episode_batch(config, 0, PURPOSE, episode, 1))
        play_out(batch, lineup)
        yield ot_envs.Game(batch).log(), batch.winners[0]


@pytest.fixture(scope="module")
def hard():
    return measure("hvt", difficulty="hard", episodes=20_000)


def test_exact_values_agree_with_a_known_one_and_with_solving_each_card(hard):
    assert hard["overall"]["exact"] == pytest.approx(HARD, abs=1e-9)
    for title in ("Operators", "Targets", "Challenges", "Scenarios"):  # all are dealt evenly
        assert fmean(r["exact"] for r in rows(hard, title).values()) == pytest.approx(HARD)
    alone = ot_agents.solve("hvt", difficulty="hard", target="Vanchev")["value"]
    assert rows(hard, "Targets")["Gregor Vanchev"]["exact"] == pytest.approx(alone)
    (ruling,) = table(hard, "Criticals only where tagged")["rows"]
    tagged = ot_agents.solve("hvt", difficulty="hard", criticals="tagged")["value"]
    assert ruling["change"]["exact"] == pytest.approx(tagged - HARD, abs=1e-9)


def test_an_operators_exact_value_is_that_of_their_team():
    solution = Solver().solve(config := configure("hvt", {"difficulty": "impossible"}))
    for card in (0, 3, 6):
        alone = ot_agents.solve(
            "hvt", difficulty="impossible", team=[config.pack.operators[card].name]
        )
        assert solution.by_operator[card] == pytest.approx(alone["value"])


def test_optimal_play_meets_each_opening_cards_exact_value():
    options = {"team": "fighter,demo,medic", "target": "Vanchev", "criticals": "always"}
    options["wounded_deploy"] = "last_resort"
    report = measure("hvt", {"operators": "optimal"}, episodes=60_000, **options)
    cards = rows(report, "Challenges").values()

    def misfit(values):
        pairs = zip(cards, values, strict=True)
        return sum((r["win_rate"] - v) ** 2 * r["games"] / (v * (1 - v)) for r, v in pairs)

    # Chi-squared on 18 degrees of freedom is below 42.3 in 999 of 1,000 trials.
    exact = [row["exact"] for row in cards]
    assert misfit(exact) < 42.3 < misfit(exact[::-1])


def test_only_quick_settings_are_solved_unless_asked():
    report = measure("hvt", episodes=10, criticals="always", wounded_deploy="last_resort")
    exact = {name: row["exact"] for name, row in rows(report, "Difficulty").items()}
    known = {"Easy": None, "Medium": None, "Hard": HARD, "Impossible": IMPOSSIBLE}
    assert exact == pytest.approx(known, abs=1e-9)
    assert Page(render(report)).text.count("sampled only") == 2
    assert measure("hvt", difficulty="hard", episodes=10, exact=False)["overall"]["exact"] is None


def test_the_duels_exact_value_is_called_a_bound():
    options = {"difficulty": "hard", "team": "fighter,demo", "target": "Vanchev"}
    options |= {"criticals": "always", "wounded_deploy": "last_resort"}
    report = measure("hvt-duel", episodes=100, exact=True, **options)
    (aimed,) = table(report, "The HVT player aims the counterattacks")["rows"]
    assert aimed["change"]["exact"] < 0  # one more choice for the HVT player
    assert "Best play wins at most" in Page(render(report)).text
    bases = {t["title"]: t["basis"] for t in report["tables"]}
    assert (bases["Challenges in hand"], bases["Challenges lined up"]) == ("dealt", "chosen")
    for title, cards in (("Challenges in hand", 8), ("Challenges lined up", 5)):
        assert sum(row["games"] for row in rows(report, title).values()) == 100 * cards


def test_hvts_rows_count_the_games_that_the_logs_tell_of():
    report = measure("hvt", difficulty="medium", episodes=150, exact=False)
    games = list(logs("hvt", 150))
    assert report["overall"]["wins"] == sum(winner == 0 for _, winner in games)
    challenges = [card.name for card in configure("hvt").pack.challenges]
    for title in ("Operators", "Targets", "Scenarios", "Challenges"):
        for name, row in rows(report, title).items():
            results = []
            for log, winner in games:
                first = next(i for i, line in enumerate(log) if any(c in line for c in challenges))
                results += [winner == 0] * any(name in line for line in log[: first + 1])
            assert (row["games"], row["wins"]) == (len(results), sum(results)), name


def test_a_characters_row_follows_its_team_on_either_side():
    report = measure("operators", episodes=60, mode="casual", mission="skirmish", team_size=2)
    games = list(logs("operators", 60))
    for name, row in rows(report, "Casual boards").items():
        joined = [(line, w) for log, w in games for line in log if line.startswith(f"{name} joins")]
        wins = sum(("red", "blue")[winner] in line.lower() for line, winner in joined)
        assert (row["games"], row["wins"]) == (len(joined), wins)
        assert row["stand_in"]


def test_a_lottery_gives_every_ability_a_turn():
    report = measure(
        "operators", episodes=400, variants="renegades", mission="skirmish", team_size=2
    )
    games = [row["games"] for row in rows(report, "Abilities").values()]
    # Four characters take two each of the twenty: 160 games an ability, give or take 10.
    assert (len(games), sum(games)) == (20, 400 * 8)
    assert 120 < min(games) <= max(games) < 200


def test_phobos_counts_one_top_card_and_one_team_a_campaign():
    report = measure("phobos", episodes=100, campaign=True, ops_cards=8, team_points=12)
    assert sum(row["games"] for row in rows(report, "Ops cards").values()) == 100
    costs = {"gear": 1, "cadre": 2, "vehicle": 3}  # §7
    assert sum(costs[r["detail"]] * r["games"] for r in rows(report, "Units").values()) <= 1200
    assert table(report, "Units")["unseen"] == ["ExoHuman"]  # a special unit is not for sale


def test_a_card_that_both_sides_hold_is_not_counted():
    held = np.array([[[1, 0]], [[0, 1]], [[1, 1]], [[0, 1]], [[0, 0]], [[1, 0]]])
    score = Sample(np.array([0, 1, 0, 0, 0, -1]), np.zeros(6, bool), held).score_with(0, 0)
    assert (score["games"], score["wins"], score["draws"]) == (4, 2, 1)


def test_a_changes_interval_covers_the_truth_95_times_in_100():
    rng, covered = np.random.default_rng(0), []
    for _ in range(2000):
        luck, shared = rng.random(400), rng.random(400) < 0.7
        before, after = luck >= 0.4, np.where(shared, luck, rng.random(400)) >= 0.5  # 0 is a win
        low, high = difference(Sample(before * 1, None, None), Sample(after * 1, None, None))[
            "ci95"
        ]
        covered.append(low <= 0.1 <= high)
    assert fmean(covered) == pytest.approx(0.95, abs=3 * sqrt(0.95 * 0.05 / 2000))


def test_an_option_that_is_set_stays_fixed(hard):
    assert "Difficulty" not in [t["title"] for t in hard["tables"]]
    changed = [
        t.get("options") or row.get("options", {}) for t in hard["tables"] for row in t["rows"]
    ]
    assert {key for options in changed for key in options} == {
        "criticals",
        "wounded_deploy",
        "pool",
    }


def test_the_page_states_and_draws_each_rate(hard):
    html = render(hard)
    row = rows(hard, "Targets")["Gregor Vanchev"]
    drawn = re.search(r"Gregor Vanchev.*?</tr>", html, re.DOTALL)[0]
    for rate in (row["win_rate"], *row["ci95"], row["exact"]):
        assert f"{rate:.1%}" in Page(drawn).text
    places = re.search(
        r'x1="(\S+)%" x2="(\S+)%" y1.*?cx="(\S+)%".*?<svg x="(\S+)%"', drawn, re.DOTALL
    )
    section = html[html.rindex("<thead>", 0, html.index(drawn)) :]
    ticks = re.findall(r'<text x="(\S+)%" y="75%">(\S+)%<', section[: section.index("</thead>")])
    read = np.interp(np.array(places.groups(), float), *np.array(ticks, float).T) / 100
    assert read == pytest.approx([*row["ci95"], row["win_rate"], row["exact"]], abs=1e-4)


@every_game
def test_every_game_gets_a_page_that_needs_nothing_else(name):
    report = measure(name, episodes=3, exact=False)
    page = Page(render(report))
    assert len(report["tables"]) >= 5
    assert all(t["title"] in page.text for t in report["tables"])
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert all(value.startswith("#") for key, value in page.attributes if key in ("href", "src"))
    assert ("Some values in this pack are stand-ins" in page.text) == (not name.startswith("hvt"))


def test_names_from_a_pack_stay_plain_text(cli, tmp_path):
    names = {
        "Hostage Rescue": "<script>alert(1)</script>",
        "Sela Okafor": "<img src=x onerror=alert(1)> &amp; {{ 7 * 7 }}",
        "Gregor Vanchev": "</table><marquee>[bold]'Greg'",
        "The Hacker": "<blink>never dealt</blink>",
    }
    pack = edited_pack(hvt.RULES, tmp_path, *names.items()).rename(tmp_path / "<u>.toml")
    code, _, _ = cli(
        f"balance hvt --set pack={pack.name} --set difficulty=impossible --episodes 50"
    )
    page = Page((tmp_path / "hvt-balance.html").read_text(encoding="utf-8"))
    assert code == 0
    assert [name for name in [*names.values(), pack.name] if name not in page.text] == []
    assert not page.tags & {"script", "img", "marquee", "blink", "u"}


def test_stand_ins_are_those_that_the_pack_marks(tmp_path):
    real = ('name = "Switch"\nstand_in = true', 'name = "Switch"'), ("Hawk", "<i>Hawk")
    pack = edited_pack(operators.RULES, tmp_path, *real)
    report = measure("operators", episodes=40, pack=pack)
    assert [name for name, r in rows(report, "Elite boards").items() if not r["stand_in"]] == [
        "Switch"
    ]
    page = Page(render(report))
    assert "characters 9 of 10: Stalker, Coyote" in page.text
    assert "i" not in page.tags


def test_illegal_moves_are_owned_up_to():
    def passive(seen):
        return seen["action_mask"].argmin(axis=1)

    report = measure("hvt", {"operators": passive}, difficulty="hard", episodes=5, exact=False)
    assert report["illegal_actions"] == report["total_episodes"]
    assert "made an illegal move" in Page(render(report)).text


def test_a_game_from_outside_gets_a_report_over_its_options():
    code = """
import json, ot_envs
ot_envs.register_game("pig", "example/Pig-v0", "tests.engine.pig:SPEC")
from ot_agents.balance import measure, page
report = measure("pig", {"south": "random"}, episodes=40)
print(json.dumps([report, page.render(report)]))
"""
    start = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r})"
    done = run_python(start + code, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    report, html = json.loads(done.stdout)
    assert {"1", "30", "100"} <= rows(report, "Goal").keys()
    assert rows(report, "Goal")["100"]["win_rate"] > 0.5
    assert "won by north" in Page(html).text


def test_the_command_repeats_itself_and_names_its_players(cli, tmp_path):
    line = "balance hvt-duel --set difficulty=hard --agent hvt=random --episodes 5000 --json"
    reports = [
        json.loads(cli(f"{line} --out {i}/r.html {flags}")[1])
        for i, flags in enumerate(["--threads 1", "--threads 2", "--seed 1"])
    ]
    first, second, third = ((tmp_path / r["files"][0]).read_bytes() for r in reports)
    assert first == second
    assert reports[0]["tables"] != reports[2]["tables"]
    assert "random as hvt, scripted as operators" in Page(third.decode()).text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("hvt --out pack.toml", "end in .html"),
        ("hvt --episodes 0", "episodes is a whole number"),
        ("hvt --set difficulty=brutal", "brutal"),
        ("hvt --agent hvt=random", "seat"),
        ("phobos --exact", "no solver"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_last_report(cli, tmp_path, flags, words):
    last = tmp_path / f"{flags.split()[0]}-balance.html"
    last.write_text("kept")
    code, _, error = cli(f"balance {flags}")
    assert (code, last.read_text(), list(tmp_path.iterdir())) == (2, "kept", [last])
    assert words in error
