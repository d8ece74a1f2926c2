"""Driving the labelling page as a person would."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser import PATIENCE_MS

_NETWORK = Path(__file__).with_name("network.js")


def settle(page):
    """Wait until the page has nothing left to fetch, or has found that it cannot."""
    page.locator('body[aria-busy="false"]').wait_for(state="attached", timeout=PATIENCE_MS)


def visit(page, link):
    page.goto(link)
    settle(page)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def write_note(page, text):
    """Add to the note, and leave the cursor in it."""
    page.keyboard.press("n")
    page.keyboard.type(text)


def shown_query(page):
    return int(page.locator("#card").get_attribute("data-query"))


def values(page):
    return page.locator("#attributes dd").all_inner_texts()


def all_saved(page):
    expect(page.get_by_role("status")).not_to_contain_text("Waiting")
    expect(page.get_by_role("alert")).not_to_contain_text("Trying again")
    settle(page)


def on_bad_network(page):
    """Let `set_network` spoil the connection of this page, and of its browser's later tabs."""
    page.context.add_init_script(path=_NETWORK)
    return page


def set_network(page, **faults):
    """With no faults, the connection is good again. network.js lists them."""
    page.evaluate("faults => setNetwork(faults)", faults)


def exported(served, *columns, every_query=False):
    return served.project.labels(every_query=every_query).select(columns).rows()
