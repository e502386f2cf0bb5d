"""The table in Chromium, used as a person would use it."""

import signal

import pytest
from PIL import Image
from playwright.sync_api import expect

import ot_agents
import ot_envs
from ot_agents.records.file import read_record
from ot_envs.games import hvt
from tests.games.hvt.test_walkthrough import DEAL, MOVES
from tests.support import edited_pack, run_python
from tests.test_docs import ROOT

ENDINGS = {1: "You win.", 0: "A draw.", -1: "You lose."}
expect.set_options(timeout=120_000)


def settled(page):
    asking = "#page:not([aria-busy=true]) #prompt :is(.move, .answer, #review)"
    page.wait_for_selector(asking, state="attached")


def click(page, target):
    (page.locator(target) if isinstance(target, str) else target).first.click()
    settled(page)


def shown(page):
    settled(page)
    return page.inner_text("#log"), page.inner_text("#prompt"), page.text_content("#picture")


def move(page):
    """On the picture, if anything there can be clicked. Says whether it was."""
    spots = page.locator(".spot")
    if is_spot := spots.count() > 0:
        click(page, spots.last)
    if not is_spot or page.inner_text("#question") == "Which one?":
        click(page, "#prompt > .move")
    return is_spot


def is_over(page):
    return page.locator("#review").count() > 0


@pytest.mark.parametrize(
    ("game", "flags"),
    [
        ("hvt-duel", "--seat operators --agent pretrained@easy"),
        ("operators", "--agent pretrained"),
        ("phobos", "--set team=Leader_1,Cyber_1,Attack_Shuttle"),
        ("tactics", "--set squad=hammer --set scenario=sabotage"),
    ],
)
def test_a_game_is_clicked_to_its_end_with_a_hint_an_undo_a_reload_and_a_restart(
    page, server, game, flags
):
    page.goto(server.start(f"play {game} --seed 3 {flags}"))
    before = shown(page)
    assert page.is_disabled("#undo")
    move(page)
    assert shown(page) != before
    click(page, "#undo")
    assert shown(page) == before

    click(page, "#hint")
    chances = [float(b.strip("★ %")) for b in page.locator(".move b").all_inner_texts()]
    assert len(chances) > 1
    assert chances == sorted(chances, reverse=True)
    click(page, ".move:has(.advised)")
    before = shown(page)
    page.reload()
    assert shown(page) == before

    server.stop()
    page.locator(".move").first.dispatch_event("click")
    expect(page.locator("#notice")).to_contain_text("not answering")
    with page.expect_navigation():  # the page finds the server again by itself
        server.start("play")
    assert shown(page) == before

    spots = 0
    while not is_over(page):
        spots += move(page)
    record = read_record(server.folder / f"{game}-1.json")
    (result,) = (value for seat, value in record.returns.items() if seat not in record.play.agents)
    assert (page.inner_text("#question"), len(record.play.undos)) == (ENDINGS[result], 1)
    assert spots > 1
    assert f"ot-envs replay {game}-1.json --web" in server.stop(signal.SIGINT)


def test_the_walkthrough_is_played_with_real_dice_a_slip_and_a_restart(page, server):
    def give(entry):
        is_die = isinstance(entry, int)
        assert ("die" in page.inner_text("#question")) == is_die
        click(
            page, f".answer[value='{entry}']" if is_die else page.locator(".answer", has_text=entry)
        )

    page.goto(server.start("play hvt --dice real"))
    settled(page)
    for entry in DEAL[:3]:
        give(entry)
    server.stop()
    page.goto(server.start("play --resume hvt-1.json"))
    settled(page)
    for entry in DEAL[3:]:
        give(entry)

    expected = ot_envs.new_game("hvt", dice=DEAL)
    for number, (action, dice, _, _) in enumerate(MOVES):
        expected.apply(action, dice)
        click(page, f".move[value='{expected._batch.history[-1][0]}']")
        if number == 0:
            assert "Murtagh deploys, needs 5+ and rolls ..." in page.inner_text("#purpose")
            give(1)
            assert "KIA" in page.inner_text("#log")
            click(page, "#undo")
        for entry in dice:
            give(entry)
    assert page.inner_text("#question") == "You win."
    assert ot_agents.load_record(server.folder / "hvt-1.json").log() == expected.log()
    faces = page.locator("#log .die").evaluate_all("dice => dice.map((die) => +die.ariaLabel)")
    assert faces == [5, 5, 2, 6, 4, 5, 5, 3, 4, 3, 5, 5]


def test_a_double_click_is_one_move_and_a_second_tab_catches_up(page, server):
    def made():
        return len(read_record(server.folder / "hvt-1.json").moves)

    address = server.start("play hvt --seed 1 --set difficulty=easy")
    other = page.context.new_page()
    for tab in (other, page):
        tab.goto(address)
        settled(tab)
    page.locator(".move").first.dblclick(delay=150)  # slow enough for the answer to come between
    settled(page)
    assert made() == 1

    other.locator(".move").last.dispatch_event("click")  # without the focus that would refresh it
    expect(other.locator("#notice")).to_contain_text("moved on")
    assert (made(), shown(other)) == (1, shown(page))
    click(other, ".move")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#log .own")).to_have_count(2)


def test_a_hostile_name_stays_text(page, server):
    name = "<img src=x onerror=alert(1)></text><script>&é"
    pack = edited_pack(hvt.RULES, server.folder, ("Gregor Vanchev", name))
    page.goto(server.start(f"play hvt-duel --agent random --set pack={pack.name}"))
    settled(page)
    page.hover(".spot[data-actions='30']")
    assert name in page.inner_text("#tip")
    click(page, page.locator(".move", has_text=name))
    assert name in page.inner_text("#log")
    assert "<img src=x onerror" in "".join(page.locator("#picture text").all_text_contents())
    while not is_over(page):
        move(page)
    page.click("#review")
    expect(page.locator("#steps")).to_contain_text(name)
    assert page.locator("main :is(img, script)").count() == 0


def test_a_game_is_chosen_and_played_by_keyboard_and_its_secrets_come_last(page, server):
    page.goto(server.start("play"))
    page.check("input[value=hvt-duel]")
    page.select_option("#seat", "operators")
    page.select_option("#level", "easy")
    page.click("summary")
    page.fill("[name=team]", "nobody, spy, spy")
    page.click("#start")
    expect(page.locator("#notice")).to_contain_text("nobody")
    page.select_option("[name=difficulty]", "hard")
    page.fill("[name=team]", "medic, spy")
    page.click("#start")
    settled(page)
    while not is_over(page):
        assert "The HVT player draws" not in page.content()
        page.keyboard.press("Enter")
        settled(page)
    assert page.locator("#secrets li", has_text="The HVT player draws").count() == 8
    record = read_record(server.folder / "hvt-duel-1.json")
    assert (record.play.agents, record.options["team"]) == (
        {"hvt": "pretrained@easy"},
        ["medic", "spy"],
    )
    page.click("text=All games")
    page.click("text=Review hvt-duel-1.json")
    expect(page.locator("#seat")).to_have_value("operators")


def test_a_game_from_outside_gets_its_image_and_buttons(page, server):
    page.goto(server.start("play painted-pig --seed 1 --agent scripted --hint scripted"))
    settled(page)
    assert page.locator("#picture img").evaluate("image => image.naturalWidth") == 64
    while not is_over(page):
        click(page, "#hint")
        click(page, ".move:has(.advised)")
    assert page.locator("#log .die").count() > 0


def test_slow_thinking_shows_progress(page, server):
    page.goto(server.start("play operators --seed 1 --agent scripted --hint search@20000"))
    settled(page)
    page.click("#hint")
    expect(page.locator("#progress")).to_contain_text("The adviser is thinking")
    settled(page)
    expect(page.locator("#progress")).to_be_hidden()


def test_a_rollouts_episode_is_reviewed_from_either_seat(page, server):
    rollout = f"rollout hvt-duel --episodes 9 --out {server.folder}/results --set target=Vanchev"
    run_python("from ot_agents.cli import main; main()", *rollout.split())
    page.goto(server.start("replay results --episode 7"))
    page.wait_for_selector("#curve progress[hidden]", state="attached")
    costs = [float(text) for text in page.locator("#steps .own b").all_inner_texts()]
    assert min(costs) < 0 == max(costs)  # at random, against the exact best move
    assert len(page.get_attribute("#curve polyline", "points").split()) == len(costs) + 1
    assert "The HVT player draws" in page.inner_text("#steps")

    first = page.inner_html("#picture")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#verdict")).to_contain_text("With this move")
    page.wait_for_function("first => picture.innerHTML !== first", arg=first)
    page.select_option("#seat", "operators")
    expect(page.locator("#curve")).to_contain_text("for operators")
    assert "The HVT player draws" not in page.content()


def test_the_screenshot_of_the_manual_can_be_made_again(tmp_path):
    run_python("from experiments.screenshot import main; main()", tmp_path / "table.png")
    with Image.open(tmp_path / "table.png") as new, Image.open(ROOT / "docs/table.png") as kept:
        assert new.size == kept.size
