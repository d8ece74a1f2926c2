"""Driving the labelling page as a person would."""

from playwright.sync_api import expect


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def visit(page, link):
    page.goto(link)
    settle(page)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)
