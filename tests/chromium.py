"""Headless Chromium, for the tests of pages. A test fails on any error in a page."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1366, "height": 700}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    errors, addresses = [], []
    with browser.new_context(viewport=LAPTOP, reduced_motion="reduce") as context:
        context.set_default_timeout(120_000)  # a game's first use may compile it
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda request: addresses.append(request.url))
        yield context.new_page()
    assert errors == []
    assert [each for each in addresses if not each.startswith("http://127.0.0.1:")] == []
