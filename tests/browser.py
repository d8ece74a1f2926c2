"""A pytest plugin: a real browser through Playwright, as `browser`, `new_page` and `page`."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

NO_BROWSER = "No browser was found. Install one with `python -m playwright install chromium`."
PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PATIENCE_MS = 60_000  # Only a failing test waits this long; a busy machine must not fail one.


@pytest.fixture(scope="session")
def browser():
    """Chromium, unless CUEDROP_FIREFOX names a Firefox, as scripts/test_in_firefox.sh does."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        if firefox := os.environ.get("CUEDROP_FIREFOX"):
            launched = playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            launched = playwright.chromium.launch(executable_path=_find_chromium(playwright))
        with launched:
            yield launched


def _find_chromium(playwright):
    """None for Playwright's own, if that is installed; else one on the PATH."""
    if Path(playwright.chromium.executable_path).exists():
        return None
    if program := next(filter(None, map(shutil.which, PROGRAMS)), None):
        return program
    if os.environ.get("CI"):
        pytest.fail(NO_BROWSER, pytrace=False)
    pytest.skip(NO_BROWSER)


@pytest.fixture
def new_page(browser):
    """Open a page with its own cookies and storage. Takes the options of `new_context`.

    An uncaught error in any of the page's scripts fails the test.
    """
    contexts, errors = [], []

    def open_page(**options):
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: errors.append(failure.error))
        contexts.append(context)
        page = context.new_page()
        if os.environ.get("CUEDROP_FIREFOX"):
            page.expect_download = lambda: pytest.skip(
                "Playwright sees no download in this Firefox"
            )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: drives a real browser")


def pytest_itemcollected(item):
    if "browser" in getattr(item, "fixturenames", ()):
        item.add_marker("browser")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    # Playwright leaves an event loop running in the main thread, which upsets asyncio's other
    # users, such as Dask. So the tests that need a browser come last.
    items.sort(key=lambda item: item.get_closest_marker("browser") is not None)


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if count := sum(NO_BROWSER in str(report.longrepr) for report in skipped):
        terminalreporter.section("the pages were not tested", yellow=True, bold=True)
        terminalreporter.line(f"Browser tests skipped: {count}. {NO_BROWSER}")
