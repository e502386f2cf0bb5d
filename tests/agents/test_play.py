"""`ot-envs play`: through a real pseudo-terminal, and line by line."""

import io
import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ot_envs
from ot_agents.cli import main
from ot_agents.play.menu import Choice, Menu, legal_choices
from ot_agents.records import load_record, save_record
from ot_agents.records.file import read_record
from ot_envs.games import hvt
from tests.games.hvt.test_walkthrough import DEAL, MOVES
from tests.suite.games import NAMES
from tests.support import edited_pack, refusal

# Runs one command line after another, so that Python starts only once. SIGUSR1 becomes a SIGTERM
# to another thread, which leaves the prompt asleep, as does one that lands just before it waits.
SHELL = f"""
import os, shlex, signal, sys, threading
os.login_tty(os.open(sys.argv[1], os.O_RDWR))

def bystander():
    while signal.sigwait([signal.SIGUSR1]):
        signal.raise_signal(signal.SIGTERM)

signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
threading.Thread(target=bystander, daemon=True).start()
sys.path.append({str(Path(__file__).parents[2])!r})
import ot_envs
from ot_agents.cli import main
from ot_agents.play import advice
advice.EFFORT = 1  # every move here follows a hint
ot_envs.register_game("pig", "example/Pig-v0", "tests.engine.pig:SPEC")
code = None
while True:
    sys.argv = shlex.split(input(f"exit {{code or 0}}$ "))
    try:
        main()
    except SystemExit as stop:
        code = stop.code
"""
CTRL_C, CTRL_D = "\x03", "\x04"
SHORT = {
    "tactics": "--set squad=hammer",
    "tactics-campaign": "--set squad=fireteam",
    "tactics-skirmish": "--seat blue --set squad=hammer",
    "tactics-gm": "--seat gm --set budget=solo --set squad=hammer",
    "hvt-duel": "--seat operators",
    "hvt-coop": "--seat player_1",
}


class Terminal:
    def __init__(self, folder):
        self.folder = folder
        self.keyboard, self._screen = os.openpty()
        command = [sys.executable, "-c", SHELL, os.ttyname(self._screen)]
        self.process = subprocess.Popen(command, cwd=folder, env=os.environ | {"TERM": "dumb"})
        self.read()

    def read(self):
        """All that is shown up to the next prompt."""
        shown = b""
        while not re.search(rb"(^|\n)(\w+>|exit \d+\$) \Z", shown):
            deadline = time.monotonic() + 300  # a game's first use may compile it
            while not select.select([self.keyboard], [], [], 1)[0]:
                assert self.process.poll() is None, shown
                assert time.monotonic() < deadline, shown
            shown += os.read(self.keyboard, 1 << 16)
            assert b"Traceback" not in shown, shown.decode()
        return shown.decode().replace("\r\n", "\n")

    def press(self, keys):
        os.write(self.keyboard, keys.encode())
        return self.read()

    def type(self, line):
        return self.press(line + "\n")

    def follow_hint(self):
        return self.type(re.search(r"\(type (\S+)\)", self.type("hint"))[1])

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)
        os.close(self._screen)


@pytest.fixture(scope="module")
def terminal(tmp_path_factory):
    terminal = Terminal(tmp_path_factory.mktemp("terminal"))
    yield terminal
    terminal.close()


@pytest.mark.parametrize("name", [*NAMES, "pig"])
def test_a_game_is_played_to_its_end_with_a_typo_a_save_and_a_resume(terminal, name):
    agent = "" if name in ("hvt", "phobos", "tactics", "tactics-campaign") else "--agent scripted"
    start = f"ot-envs play {name} --seed 1 --hint scripted {agent} {SHORT.get(name, '')}"
    terminal.type(start)
    assert "Did you mean 'hint'?" in terminal.type("hnit")
    terminal.follow_hint()
    before = terminal.type("look")
    assert f"Saved in {name}.json" in terminal.type(f"save {name}.json")
    assert terminal.type("quit").endswith(f"--resume {name}.json\nexit 0$ ")

    terminal.type(f"ot-envs play --resume {name}.json --hint scripted")
    shown = terminal.type("look")
    assert shown == before
    while not shown.endswith("$ "):
        shown = terminal.follow_hint()
    assert shown.endswith(f"ot-envs replay {name}.json\nexit 0$ ")
    record = read_record(terminal.folder / f"{name}.json")
    (mine,) = (value for seat, value in record.returns.items() if seat not in record.play.agents)
    assert {1: "You win.", 0: "You draw.", -1: "You lose."}[mine] in shown
    assert terminal.type(f"ot-envs replay {name}.json").endswith("exit 0$ ")


@pytest.mark.parametrize("way", ["ctrl-c", "ctrl-d", "SIGTERM", "SIGHUP", "SIGUSR1"])
def test_no_way_of_leaving_loses_the_game(terminal, way):
    terminal.type(f"ot-envs play hvt --seed 1 --record {way}.json")
    terminal.type("1")
    if way.startswith("SIG"):
        terminal.process.send_signal(signal.Signals[way])
        shown = terminal.read()
    else:
        shown = terminal.press(CTRL_C if way == "ctrl-c" else CTRL_D)
    assert shown.endswith(f"--resume {way}.json\nexit 0$ ")
    assert len(read_record(terminal.folder / f"{way}.json").moves) == 1


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    """Run `play` in an empty folder on these typed lines: all that it prints."""
    monkeypatch.chdir(tmp_path)

    def run(flags, *typed, code=0):
        monkeypatch.setattr(sys, "argv", ["ot-envs", "play", *flags.split()])
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        with pytest.raises(SystemExit) as stop:
            main()
        shown = "".join(capsys.readouterr())
        assert (stop.value.code or 0) == code, shown
        return shown

    return run


def test_a_resumed_game_goes_on_as_it_would_have(play):
    flags = "operators --seed 5 --agent random --seat blue --record"
    play(f"{flags} whole.json", *"1" * 7)
    play(f"{flags} parts.json", *"1" * 3)
    play("--resume parts.json", *"1" * 4)
    assert read_record("parts.json") == read_record("whole.json")
    assert sum(move.seat == "blue" for move in read_record("whole.json").moves) == 7


def test_the_operators_see_nothing_of_the_hand_even_after_resuming(play):
    shown = play("hvt-duel --seat operators --seed 2 --agent random", "log", "hint", "moves")
    shown += play("--resume hvt-duel-1.json", "log")
    moves = read_record("hvt-duel-1.json").moves
    hand, first = moves[0].dice, moves[1].name.removeprefix("line up ")
    assert len(hand) == 8
    assert [card for card in hand if card in shown] == [first]


def test_a_squad_is_built_unseen(play):
    shown = play("tactics-skirmish --seat blue --seed 1 --agent scripted", "log")
    bought = [m for m in read_record("tactics-skirmish-1.json").moves if "take" in m.action]
    assert bought
    assert [line for move in bought for line in move.log[:1] if line in shown] == []


def test_the_best_fair_player_advises_and_opposes(play):
    assert "Hint from optimal: " in play("hvt --seed 1", "hint")
    shown = play("hvt-duel --seat operators --seed 1 --set target=Vanchev", "hint")
    assert "hvt is played by optimal" in shown
    assert re.search("Hint from expert: ", shown)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("", "give --resume or a game"),
        ("hvt-duel --seat operator", "did you mean 'operators'"),
        ("hvt-duel --seat operators --hint clairvoyant --agent random", "no hints"),
        ("hvt-duel --seat hvt --agent hvt=random", "both --seat and --agent"),
        ("hvt-duel --agent hvt=random --agent operators=random", "every seat"),
        ("hvt-duel --agent optimal", "only the hvt seat"),
        ("hvt --agent random", "drop --agent"),
        ("hvt --record saved.json", "already exists"),
        ("phobos --resume saved.json", "is of hvt, not of phobos"),
        ("hvt --dice loaded", "unknown dice"),
        ("hvt --port 80", "go with --web"),
        ("--web --seat red", "without a game"),
        ("--resume saved.json --set difficulty=easy", "drop --set"),
    ],
)
def test_a_table_that_cannot_be_set_is_refused(play, tmp_path, flags, words):
    save_record(ot_envs.new_game("hvt", seed=0), "saved.json")
    before = Path("saved.json").read_bytes()
    assert words in play(flags, code=2)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_record_cannot_have_a_module_imported(play):
    play("hvt-duel --agent tests.support:last_legal")
    assert "name it again with --agent" in play("--resume hvt-duel-1.json", code=2)
    assert "played by random" in play("--resume hvt-duel-1.json --agent random")


def test_saving_overwrites_no_other_file_and_survives_a_bad_path(play, tmp_path, monkeypatch):
    Path("notes.txt").write_text("mine")
    shown = play("hvt --seed 1", "save notes.txt", "save notes.txt/x.json", "picture", "1")
    assert "notes.txt already exists" in shown
    assert "cannot write notes.txt/x.json" in shown
    assert Path("notes.txt").read_text() == "mine"
    assert Path("hvt-1.png").read_bytes().startswith(b"\x89PNG")
    play("hvt --seed 2")
    assert [len(read_record(f"hvt-{n}.json").moves) for n in (1, 2)] == [1, 0]

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    elsewhere = play("hvt --seed 1 --record notes.txt/x.json", "1").split()[-1]
    assert len(read_record(elsewhere).moves) == 1


def test_names_from_a_pack_stay_plain_text(play, tmp_path):
    marked_up = "[bold red]Gregor[/] :smile: {0} %s"
    pack = edited_pack(hvt.RULES, tmp_path, ("Gregor Vanchev", marked_up))
    flags = f"hvt --set pack={pack.name} --set target=Gregor"
    assert f"Target: {marked_up}, 3 HP" in play(flags)
    pack.unlink()  # the record holds it
    assert f"Target: {marked_up}, 3 HP" in play("--resume hvt-1.json")
    edited_pack(hvt.RULES, tmp_path, ("Gregor Vanchev", r"\u001b[2JGregor"))
    assert "\x1b" not in play(flags, code=2) + play("hvt", "\x1b[2J", "save \x1b[2J")


def test_a_long_list_is_chosen_in_steps(play):
    shown = play("phobos --seed 1", "recruit", "back", "3", "gauss", "recruit cyber", "2")
    assert re.search(r"3  recruit \.\.\. \(\d\d choices\)", shown)
    moves = read_record("phobos-1.json").moves
    assert [move.name for move in moves] == ["recruit Gauss Rifle", "recruit Cyber 2"]


def test_a_place_is_chosen_by_the_coordinate_that_the_map_shows(play):
    shown = play("tactics --seed 1 --set squad=hammer", "1", "1", "1", "look", "14, 33", "look")
    rows = re.findall(r"^33 (.*)", shown, re.MULTILINE)
    assert (rows[-3][26:28], rows[-1][26:28]) == (".*", "S1")
    assert read_record("tactics-1.json").moves[-1].name == "at 14/33"


def test_every_starred_cell_is_on_offer():
    game = ot_envs.new_game("tactics", seed=1, squad="hammer")
    while not any(choice.place for choice in legal_choices(game)):
        game.apply(game.legal_actions()[0])
    rows = enumerate(game.describe().splitlines()[4:40], 1)
    starred = {f"{x}/{y}" for y, row in rows for x, c in enumerate(row[4::2], 1) if c == "*"}
    assert starred == {choice.place for choice in legal_choices(game)} - {None}


def test_a_number_never_means_two_things():
    names = {"wait": None, "walk to 1": "1", "at 12/30": "12/30", "hit Cyber 7": None}
    menu = Menu([Choice(i, name, "", place) for i, (name, place) in enumerate(names.items())])
    read = {typed: [c.name for c in menu.read(typed)] for typed in ("1", "2", "3", "12 30", "CYB")}
    assert read == {
        "1": ["walk to 1"],
        "2": ["wait"],
        "3": ["hit Cyber 7"],
        "12 30": ["at 12/30"],
        "CYB": ["hit Cyber 7"],
    }
    for typed in ("7", "30/12", "at 30/12", "12", "at 12", "-1", "?"):
        with refusal(typed):
            menu.read(typed)


def test_a_game_saved_from_python_is_played_on_and_a_finished_one_is_not(play):
    save_record(ot_envs.new_game("hvt-coop", seed=1), "coop.json")
    shown = play("--resume coop.json --seat all", *"1" * 40)
    assert "as player_0." in shown
    assert "as player_1." in shown
    assert load_record("coop.json").is_over
    assert "is over" in play("--resume coop.json", code=2)


def test_the_die_that_edge_asks_about_stands_just_above_the_question(play):
    game = ot_envs.new_game("tactics", seed=1, squad="hammer")
    while not re.search("edge for .*, after", game.describe()):
        game.apply(game.ask("scripted"))
    save_record(game, "edge.json")
    *_, die, _, question, keep, spend, _ = (
        play("--resume edge.json").split("squad> ")[0].split("\n")
    )
    face = re.search(r"rolls (\d) for", die)[1]
    assert re.search(f"after a {face} for .*, which (fails|succeeds)", question)
    assert ("pass" in keep, "spend Edge" in spend) == (True, True)


def test_the_map_prints_only_where_a_place_is_chosen(play):
    prompts = play("tactics --seed 1 --set squad=hammer", "1", "1", "1", "14/33").split("squad> ")
    has_map = [bool(re.search(r"^33 ", shown, re.MULTILINE)) for shown in prompts[:-1]]
    assert has_map == ["movement" in shown or "deployment" in shown for shown in prompts[:-1]]
    assert set(has_map) == {True, False}
    assert max(len(shown.splitlines()) for shown in prompts) < 36


def test_phobos_shows_single_dice(play):
    game = ot_envs.new_game("phobos", seed=2)
    while not any("fires" in line for line in game.log()):
        game.apply(game.ask("scripted"))
    save_record(game, "fight.json")
    shown = play("--resume fight.json")
    volleys = re.findall(r"fires: dice (\d+), hits (\d+)\. \[(.*)\]", shown)
    assert volleys
    for dice, hits, faces in volleys:
        assert (len(faces.split()), sum(f in "56" for f in faces.split())) == (int(dice), int(hits))


def test_the_walkthrough_is_typed_in_with_slips(play):
    typed = [*DEAL[:-1], "7", "x", 3, "undo", DEAL[-1]]
    for move, dice, _, _ in MOVES:
        together = all(isinstance(entry, int) for entry in dice)
        typed += [move, *([" ".join(map(str, dice))] if together else dice)]
    shown = play("hvt --dice real", *typed)
    assert (shown.count("from 1 to 6"), shown.count("Taken back: 3")) == (2, 1)
    assert "You win." in shown
    record = read_record("hvt-1.json")
    assert [undo.undone for undo in record.play.undos] == ["3"]
    assert [len(move.dice) for move in record.moves] == [len(move[1]) for move in MOVES]


def test_a_real_duel_says_what_to_do_with_the_hidden_cards(play):
    shown = play("hvt-duel --seat operators --agent random --dice real", *[""] * 4, "1", "")
    assert "holds the face-down challenge cards" in " ".join(shown.split())
    hand = read_record("hvt-duel-1.json").moves[0].dice
    revealed = re.findall(r"^Challenge \d: (.*)\.$", shown, re.MULTILINE)
    assert {card for card in hand if card in shown} == set(revealed) != set()


def test_several_tokens_on_a_line_are_each_given_or_else_refused(play):
    start = "operators --dice real --agent random --set red=Hawk --set blue=Fox --set team_size=1"
    shown = play(start, "red", "bullet bullet", "bullet, bullet, money 1")
    assert "'bullet bullet' is no card here" in shown
    assert read_record("operators-1.json").play.pending.dice == (
        "red",
        "bullet",
        "bullet",
        "money 1",
    )
