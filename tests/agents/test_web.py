"""What the browser's server answers, and to whom."""

import json
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

import pytest
import uvicorn

import ot_envs
from ot_agents.play.saves import Saves
from ot_agents.play.web.server import Hall, application, listen
from ot_agents.records.file import Sitting, read_record, write_record
from ot_agents.records.replay import record_of
from tests.support import refusal


class Client:
    def __init__(self, port):
        self.port = port

    def send(self, path, body, **headers):
        connection = HTTPConnection("127.0.0.1", self.port)
        headers = {"Content-Type": "application/json"} | headers
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    def ask(self, what, status=200, **body):
        found, text = self.send(f"/api/{what}", json.dumps(body))
        assert found == status, text
        return json.loads(text)

    def act(self, name, verb, value=None, status=200):
        turn = self.ask("table", name=name)["turn"]
        return self.ask("act", status, name=name, turn=turn, verb=verb, value=value)


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with listen(0) as listening:
        address = listening.getsockname()
        assert address[0] == "127.0.0.1"
        app = application(Hall(None), address[1])
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off"))
        (thread := Thread(target=server.run, args=[[listening]])).start()
        yield Client(address[1])
        server.should_exit = True
        thread.join()


def test_only_its_own_page_is_answered(client):
    own = f"127.0.0.1:{client.port}"
    assert client.send("/", None)[0] == 200
    assert client.send("/api/status", "{}", Origin=f"http://{own}")[0] == 200
    assert client.send("/api/status", "{}", Host=f"localhost:{client.port}")[0] == 200
    order = json.dumps({"game": "hvt"})
    for headers in (
        {"Host": f"example.com:{client.port}"},
        {"Host": f"example.com:{client.port}", "Origin": f"http://example.com:{client.port}"},
        {"Origin": "http://example.com"},
        {"Origin": f"http://127.0.0.1:{client.port + 1}"},
        {"Origin": "null"},
    ):
        assert [client.send(*r, **headers)[0] for r in (("/", None), ("/api/deal", order))] == [
            403
        ] * 2
    assert client.send("/api/deal", order, **{"Content-Type": "text/plain"})[0] == 415
    assert list(Path().iterdir()) == []


def test_a_page_can_name_no_file_and_no_module(client, tmp_path):
    (tmp_path / "inner").mkdir()
    write_record(record_of(ot_envs.new_game("hvt", seed=0)), "inner/game.json", force=False)
    for name in ("inner/game.json", str(tmp_path / "inner/game.json"), "*.json", ""):
        assert "no game" in client.ask("table", 400, name=name)["error"]
    for order, words in (
        ({"game": "hvt", "options": {" Pack": "inner/game.json"}}, "command line"),
        ({"game": "tactics", "options": {"map": "inner/game.json"}}, "command line"),
        ({"game": "hvt-duel", "opponent": "tests.support:last_legal"}, "opponent"),
        ({"game": "chess"}, "unknown game"),
        ({"game": "hvt", "options": {"team": "x" * 70_000}}, "65,536 bytes"),
    ):
        assert words in client.ask("deal", 400, **order)["error"]
    assert client.send("/api/deal", "{")[0] == 400
    assert client.send("/../server.py", None)[0] == 404

    sitting = Sitting(seed=0, agents={"hvt": "tests.support:last_legal"})
    write_record(record_of(ot_envs.new_game("hvt-duel", seed=0), sitting), "a.json", force=False)
    assert "name it again" in client.ask("table", 400, name="a.json")["error"]


def test_a_bad_deed_changes_nothing(client):
    name = client.ask("deal", game="hvt-duel", seat="operators", opponent="scripted")
    assert "not your move" in client.act(name, "play", 0, 400)["error"]
    assert "your own move" in client.act(name, "hint", None, 400)["error"]
    while (view := client.act(name, "advance"))["waiting"]:
        pass
    before = Path(name).read_bytes()
    for verb, value in (("play", 75), ("play", -1), ("play", "0"), ("give", 3), ("undo", None)):
        client.act(name, verb, value, 400)
    assert (client.ask("table", name=name), Path(name).read_bytes()) == (view, before)
    for what in ("outline", "picture", "verdict"):
        assert "once it is over" in client.ask(what, 400, name=name, seat="hvt")["error"]


def duel_worlds():
    names = [card.name for card in ot_envs.new_game("hvt-duel").config.pack.challenges]
    for hand, order in ((names[:8], range(5)), ([names[0], *names[-7:]], [0, 7, 5, 3, 1])):
        game = ot_envs.new_game("hvt-duel", seed=1)
        game.apply("target Vanchev", hand)
        for place in order:
            game.apply(f"line_up_{place}")
        yield game, {"hvt": "pretrained"}


def skirmish_worlds():
    """Red has built its squad unseen, in another number of moves."""
    for player in ("scripted", "random"):
        game = ot_envs.new_game("tactics-skirmish", seed=1)
        while game.to_move == "red":
            game.apply(game.ask(player))
        yield game, {"red": "pretrained"}


def phobos_worlds():
    game = ot_envs.new_game("phobos", seed=1)
    dice, ops = record_of(game).deal.dice, {card.name for card in game.config.pack.ops}
    backwards = [entry for entry in dice if entry in ops]
    yield game, {}
    yield ot_envs.new_game("phobos", dice=[backwards.pop() if e in ops else e for e in dice]), {}


@pytest.mark.parametrize("worlds", [duel_worlds, skirmish_worlds, phobos_worlds])
def test_worlds_that_a_seat_cannot_tell_apart_get_the_same_responses(client, worlds):
    heard, records = [], []
    for number, (game, agents) in enumerate(worlds()):
        if game.to_move in agents:
            game.apply("variable_1")
        records.append(record_of(game, Sitting(seed=5, agents=agents)))
        write_record(records[-1], name := f"{number}.json", force=False)
        view = client.ask("table", name=name)
        heard.append([view, client.act(name, "hint")])
        if worlds is not duel_worlds:  # there the move would turn the next card
            heard[-1] += (
                client.act(name, "play", view["moves"][1]["action"]),
                client.act(name, "undo"),
            )
    assert records[0] != records[1]
    assert heard[0] == heard[1]


def test_a_record_that_another_program_has_rewritten_is_left_alone(client, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    name = client.ask("deal", game="hvt")
    action = client.ask("table", name=name)["moves"][0]["action"]
    Path(name).write_text("mine")
    assert "now kept in" in client.act(name, "play", action)["notice"]
    (elsewhere,) = tmp_path.glob("ot-envs-*/*.json")
    assert (Path(name).read_text(), len(read_record(elsewhere).moves)) == ("mine", 1)


def test_games_that_the_folder_cannot_hold_stay_apart(client, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(Saves, "free_name", lambda *_: Path("/dev/null/game.json"))
    names = [client.ask("deal", game=game) for game in ("hvt", "phobos")]
    kept = [next(tmp_path.glob(f"*/{name}")) for name in names]
    assert [read_record(path).game for path in kept] == ["hvt", "phobos"]
    assert len(set(names)) == 2
    assert str(kept[0]) in capsys.readouterr().out


def test_a_port_that_is_taken_is_refused(client):
    with refusal(str(client.port), "in use"):
        listen(client.port)
    with refusal("--port"):
        listen(70_000)
