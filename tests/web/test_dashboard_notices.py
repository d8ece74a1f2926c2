"""The dashboard's refusals, notices and advice are true for as long as they are shown."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.driving import visit
from tests.web.owning import by_income, dashboard, opine


def test_signing_the_owner_out_clears_an_open_dashboard_at_once(busy, page):
    expect(dashboard(page, busy).locator("#review")).to_contain_text("Ann said")
    page.route("**/api/**", lambda route: route.abort())  # As in a tab that asks for nothing.
    guest = visit(page.context.new_page(), busy.link("Kim"))
    guest.get_by_role("button", name="Sign the owner out").click()
    expect(page.locator("body")).to_contain_text("This needs the owner's link")
    assert "Ann" not in page.content()


def test_a_dashboard_whose_link_has_ended_clears(busy, page):
    expect(dashboard(page, busy).locator("#review")).to_contain_text("Ann said")
    busy.project.revoke("owner")
    expect(page.locator("body")).to_contain_text("revoked")
    assert "Ann" not in page.content()


def test_a_refusal_hides_no_outage_and_goes_once_it_is_untrue(serve, page, loans):
    served = serve()
    page.clock.install()
    alert = dashboard(page, served).get_by_role("alert")
    page.get_by_role("button", name="Model").click()
    alert.get_by_role("button", name="Dismiss").click()
    expect(alert).to_be_empty()

    page.get_by_role("button", name="Model").click()
    expect(alert).to_contain_text("no model yet")
    page.route("**/api/**", lambda route: route.abort())
    page.clock.fast_forward(15_000)
    expect(alert).to_contain_text("The connection is lost")
    page.unroute("**/api/**")
    expect(alert).not_to_contain_text("The connection is lost")
    expect(alert).to_contain_text("no model yet")
    opine(served.project, "Ann", range(20), by_income(loans, range(20)))
    expect(alert).to_be_empty()


def test_a_server_that_hangs_is_noticed(serve, page):
    page.add_init_script(
        "const { timeout } = AbortSignal;"
        "AbortSignal.timeout = (ms) => timeout.call(AbortSignal, window.patience ?? ms);"
    )
    dashboard(page, serve()).evaluate("window.patience = 50")
    page.route("**/api/**", lambda route: None)
    expect(page.get_by_role("alert")).to_contain_text("out of date")
    page.unroute_all(behavior="ignoreErrors")


@pytest.mark.parametrize(
    ("settings", "advised"),
    [
        ({}, ["--spot-checks", "--second-opinion"]),
        ({"spot_checks": 0.1, "second_opinion": 0.1}, []),
        ({"overlap": 2}, ["--spot-checks"]),
        ({"fixed_rows": [1, 2]}, ["--spot-checks"]),
        ({"trial": ["none", "adaptive"], "trial_answers": 100}, ["--spot-checks"]),
    ],
)
def test_only_an_option_that_can_be_switched_on_is_advised(serve, page, loans, settings, advised):
    table = {**loans, "repaid": by_income(loans, range(60)) + [None] * 140}
    served = serve(table, truth_column="repaid", holdout=1.0, **settings)
    opine(served.project, "Ann", [100], ["approve"])
    expect(dashboard(page, served).locator("#agreement")).to_contain_text("No row has two")
    assert re.findall("--[a-z-]+", page.locator("main").inner_text()) == advised
    expect(page.locator("#no-rate")).to_be_visible(visible="trial" not in settings)


def test_rows_that_were_drawn_are_not_advised_again(serve, page, loans, cli):
    served = serve()
    opine(served.project, "Ann", range(20), by_income(loans, range(20)))
    expect(dashboard(page, served).locator("#verdict")).to_contain_text("Draw some rows")
    assert "--draw 100" in cli("status", served.project.path).out
    page.get_by_role("button", name="Draw random rows").click()
    expect(page.locator("#verdict")).to_contain_text("outcomes of the 30 rows that you drew")
    assert "outcomes of the 30 rows that you drew" in cli("status", served.project.path).out
