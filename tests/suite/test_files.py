"""Packs, recipes and maps read the same however people save them, and the limits hold."""

import re
import time
import tomllib
from pathlib import Path

import gymnasium as gym
import pytest
import tomli_w

import ot_agents
from ot_agents.training.recipe_files import built_in_recipes, read_recipe
from ot_envs.config.files import read_toml
from ot_envs.engine.config import configure
from tests.games.tactics.cases import OUTPOST
from tests.suite.games import env_id, every_game
from tests.support import edited_pack, refusal

RULEBOOKS = ["hvt", "operators", "phobos", "tactics"]
RECIPE = built_in_recipes()["hvt-duel-ppo"]

# For each kind of file: a sample, and what the product makes of one.
READERS = {
    **{
        name: (configure(name).rules.pack_file, lambda p, n=name: configure(n, {"pack": p}).pack)
        for name in RULEBOOKS
    },
    "recipe": (RECIPE, read_recipe),
    "map": (Path(OUTPOST), lambda path: configure("tactics", {"map": path}).options),
}
every_rulebook = pytest.mark.parametrize("name", RULEBOOKS)
every_reader = pytest.mark.parametrize("kind", READERS)
every_toml_reader = pytest.mark.parametrize("kind", [*RULEBOOKS, "recipe"])


def written(folder, text):
    path = folder / "mine.txt"
    path.write_text(text, encoding="utf-8")
    return path


def retyped(value, key, text, number):
    """The same TOML values, typed another way."""
    if isinstance(value, dict):
        return {key(k): retyped(part, key, text, number) for k, part in value.items()}
    if isinstance(value, list):
        return [retyped(part, key, text, number) for part in value]
    return {str: text, int: number}.get(type(value), lambda same: same)(value)


def shouted(key):
    return f" {key.upper().replace('_', '-')} "


@every_reader
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\n"), ("utf-8", " \xa0\t\r")],
)
def test_encodings_line_ends_and_paths_change_nothing(kind, encoding, line_end, tmp_path):
    sample, read = READERS[kind]
    path = tmp_path / "Jeux d'été (名)" / "copy 2.TXT"
    path.parent.mkdir()
    path.write_bytes(sample.read_text("utf-8").strip().replace("\n", line_end).encode(encoding))
    assert read(path) == read(sample)


@every_rulebook
@pytest.mark.parametrize("number", [" {} ".format, "{}+".format], ids=["text", "plus"])
def test_letter_case_spaces_and_numbers_as_text_give_the_same_set_up(name, number, tmp_path):
    built_in = configure(name)
    values = tomllib.loads(built_in.rules.pack_file.read_text("utf-8"))
    for text, same_names in ((" {} ".format, True), (str.upper, False)):
        typed = retyped(values, shouted, text, number)
        config = configure(name, {"pack": written(tmp_path, tomli_w.dumps(typed))})
        assert config.setups.tobytes() == built_in.setups.tobytes()
        assert (config.pack_hash == built_in.pack_hash) == same_names


def test_the_spelling_of_the_game_is_no_part_of_the_hash(tmp_path):
    built_in = configure("hvt")
    path = edited_pack(built_in.rules, tmp_path, ('"hvt"', '"HVT"'))
    assert configure("hvt", {"pack": path}).pack_hash == built_in.pack_hash


def test_a_recipe_in_capitals_with_numbers_as_text_trains_the_same_policy(tmp_path):
    values = {
        "game": "hvt-duel",
        "seat": "hvt",
        "steps": 64,
        "options": {"difficulty": "hard", "wounded_deploy": "free"},
        "opponents": {"operators": "scripted"},
        "network": {"layers": [8], "activation": "tanh"},
        "ppo": {"num_envs": 8, "n_steps": 8, "batch_size": 64},
        "curve": {"points": 1, "episodes": 4},
    }
    weights = []
    for i, typed in enumerate([values, retyped(values, shouted, shouted, " {} ".format)]):
        run = ot_agents.train(written(tmp_path, tomli_w.dumps(typed)), tmp_path / str(i))
        weights.append([array.tobytes() for layer in run.policy.layers for array in layer])
    assert weights[0] == weights[1]


@pytest.mark.parametrize("typed", ["Zoe\u0308 Ünal", "zoe unal", "Zoë\xa0Ünal"])
def test_accents_in_a_name_may_be_typed_any_way(typed, tmp_path):
    renamed = ("Gregor Vanchev", "Zoe\u0308 Ünal 👩\u200d🔬")
    path = edited_pack(configure("hvt").rules, tmp_path, renamed)
    config = configure("hvt", {"pack": path, "target": typed})
    assert config.pack.targets[config.setups[0].target].name == "Zoë Ünal 👩\u200d🔬"


def test_a_map_from_a_spreadsheet_or_a_word_processor_reads_the_same(tmp_path):
    sample, read = READERS["map"]
    rows = sample.read_text("utf-8").splitlines()[1:]
    for row_of in (",".join, ";".join, "\t".join, lambda row: row.replace("...", "…")):
        assert read(written(tmp_path, "\n".join(map(row_of, rows)))) == read(sample)
    with refusal("mine.txt", "line", "letter case"):
        read(written(tmp_path, "\n".join(rows).lower()))


@every_toml_reader
def test_a_misspelt_key_is_refused_with_its_line_and_a_suggestion(kind, tmp_path):
    sample, read = READERS[kind]
    text = re.sub(
        r"(?m)^#.*|^pointers.*|(?<=\[options\]\n).*|(?<=\[opponents\]\n).*",
        "",
        sample.read_text("utf-8"),
    )
    keys = list(re.finditer(r"\b[a-z_]{4,}(?= = )", text))
    for key in keys[:: len(keys) // 12 + 1]:
        line, typo = text.count("\n", 0, key.start()) + 1, key[0] + key[0][-1]
        with refusal(f"line {line}, ", f"{typo!r} (did you mean {key[0]!r}?)"):
            read(written(tmp_path, text[: key.start()] + typo + text[key.end() :]))


def test_lines_are_found_past_brackets_in_strings_and_comments(tmp_path):
    lines = ['a = """[', '{"""  # ["', "B = [  # ]", '  \'[\', "\\"]",', "  { c = [", "1] },", "]"]
    document = read_toml(written(tmp_path, "\n".join([*lines, "[[d]]", "[[d]]", "e.f = 1"])), "it")
    places = [("b",), ("b", 1), ("b", 2, "c"), ("b", 2, "c", 0), ("d", 1, "no"), ("d", 1, "e", "f")]
    assert [document.line_of(place) for place in places] == [3, 4, 5, 6, 9, 10]
    assert document.line_of(("no",)) is None


@every_toml_reader
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\ngame = “hvt”", ["line 2", "“hvt”", "straight quotes"]),
        ("threshold = 3+", ["line 1", "3+", "quotes"]),
        ("init = True", ["True", "lower case"]),
        ('pack = "C:\\Users\\me"', ["backslashes"]),
        ("format = 1\nFormat = 2", ["format is given twice"]),
    ],
    ids=["curly", "plus", "True", "backslash", "twice"],
)
def test_a_slip_in_the_syntax_is_named(kind, text, words, tmp_path):
    with refusal("mine.txt", *words):
        READERS[kind][1](written(tmp_path, text))


@every_reader
def test_what_is_not_a_unicode_text_file_is_refused(kind, tmp_path):
    read, path = READERS[kind][1], tmp_path / "mine.txt"
    for contents, cause in [("\n# é".encode("cp1252"), "line 2"), (b"PK\3\4\0\0", "UTF-8")]:
        path.write_bytes(contents)
        with refusal("mine.txt", cause):
            read(path)
    with refusal(str(tmp_path), "directory"):
        read(tmp_path)


@pytest.mark.parametrize("path", ["~nobody-of-this-name/x", "a\0b"], ids=["home", "NUL"])
@pytest.mark.parametrize("option", ["pack", "map"])
def test_an_impossible_path_is_refused(option, path):
    with refusal("cannot read", option):
        configure("tactics", {option: path})


PAST_A_LIMIT = {
    "size": ("#" * 1_000_001, "1,000,000 bytes"),
    "lists": ("a = " + "[" * 33 + "]" * 33, "32 levels"),
    "many lists": ("a = " + "[" * 900_000, "32 levels"),
    "tables": ("a = " + "{a = " * 100_000, "32 levels"),
    "a dotted key": ("a." * 400_000 + "a = 1", "32 levels"),
    "a quoted header": ("[" + "'a' . " * 100_000 + "a]", "32 levels"),
    "an open string": ('a = "' + '\\"' * 400_000, "not valid TOML"),
    "digits": ("a = " + "9" * 900_000, "not valid TOML"),
}


@pytest.mark.parametrize("kind", ["phobos", "recipe"])
@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_quickly(kind, case, tmp_path):
    text, cause = PAST_A_LIMIT[case]
    path, start = written(tmp_path, text), time.process_time()
    with refusal("mine.txt", cause):
        READERS[kind][1](path)
    assert time.process_time() - start < 2


def test_nesting_up_to_the_limit_is_read(tmp_path):
    assert read_toml(written(tmp_path, "a = " + "[" * 32 + "]" * 32), "it")


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("hvt", '"Hostage Rescue",', '"x",' * 50_000, ["scenarios", "at most 60"]),
        ("hvt", "Hostage Rescue", "x" * 900_000, ["scenarios #1", "at most 60"]),
        ("phobos", '{ do = "repair" }', '{ do = "repair" },' * 9_000, ["at most 40"]),
        ("phobos", '{ do = "reveal" }', '{ do = "reveal" },' * 35, ["net_run", "at most 40"]),
        ("tactics", "cost = 85", "cost = 301", ["npcs #4.cost", "300"]),
    ],
    ids=["a list", "a name", "effects", "nested effects", "a cost"],
)
def test_a_pack_past_a_limit_is_refused_quickly(name, old, new, words, tmp_path):
    path, start = edited_pack(configure(name).rules, tmp_path, (old, new)), time.process_time()
    with refusal(*words):
        configure(name, {"pack": path})
    assert time.process_time() - start < 2


@every_game
def test_too_many_envs_are_refused(name):
    for count in (0, 2**20 + 1, 10**30):
        with refusal("num_envs", "1,048,576"):
            gym.make_vec(env_id(name), num_envs=count)
        with refusal("num_envs", "1,048,576"):
            ot_agents.make_sb3_env(name, count)
    with refusal("ppo", "2,097,152"):
        read_recipe("hvt-ppo", {"game": name, "ppo": {"num_envs": 10**9}})
