"""Photographs the browser's table for the docs. It needs Chromium, and the `e2e` extra.

python -m experiments.screenshot [FILE]
"""

import re
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

import ot_agents
import ot_envs

from .pages import DOCS

SERVE = "from ot_agents.cli import main; main()"


def a_shot_to_take() -> ot_envs.Game:
    game = ot_envs.new_game("tactics", seed=8, scenario="elimination", squad="fireteam")
    while not (", to shoot" in game.describe() and len(game.legal_actions()) > 2):
        game.apply(game.ask("scripted"))
    return game


def main() -> None:
    out = Path(sys.argv[1]) if sys.argv[1:] else DOCS / "table.png"
    command = [sys.executable, "-c", SERVE, "play", "--resume", "mission.json"]
    command += ["--seed", "0", "--web", "--no-open", "--port", "0"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        ot_agents.save_record(a_shot_to_take(), Path(folder, "mission.json"))
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1366, "height": 700})
                page.set_default_timeout(600_000)  # it may have to compile
                page.goto(re.findall(r"http://\S+", server.stdout.readline())[0])
                page.click("#hint")
                page.wait_for_selector(".advised")
                photograph = Image.open(BytesIO(page.screenshot()))
            finally:
                server.terminate()
    photograph.convert("RGB").quantize(256, dither=Image.Dither.NONE).save(out, optimize=True)


if __name__ == "__main__":
    main()
