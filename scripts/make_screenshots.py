"""Take the screenshots in docs/images, of a project in which simulated annotators have worked."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from cuedrop import Project, Table, read_table
from cuedrop.projects import Guide
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.simulation.interviews import INTERVIEWS, cues_behind
from cuedrop.tables.target import read_target
from cuedrop.web import Server

IMAGES = Path(__file__).parents[1] / "docs" / "images"
CLASSES = ["approve", "decline"]
PEOPLE = {
    "simulated officer 1": "limited",
    "simulated officer 2": "sloppy",
    "simulated officer 3": "expert",
}
GUIDE = Guide(
    title="Loan applications",
    guidelines="Judge each application as you would at your desk.",
    classes={"approve": "I expect it to be repaid", "decline": "The risk is too high"},
    units={"amount": "DM", "age": "years"},
)
CUES = {"checking_account": "overdrawn", "duration_months": "high"}
SCREENS = {
    "labelling.png": {"viewport": {"width": 1100, "height": 540}, "device_scale_factor": 1.5},
    "labelling-phone.png": {
        "viewport": {"width": 390, "height": 760},
        "device_scale_factor": 2,
        "is_mobile": True,
        "has_touch": True,
    },
}


def fill(path: Path) -> Project:
    sample = read_table("sample:german-credit")
    risk, table = read_target(sample, "risk", positive="bad").codes, sample.drop("risk")
    known = [CLASSES[code] if row < 300 else None for row, code in enumerate(risk)]
    data = Table.from_columns([*table.columns, *Table({"outcome": known}).columns])
    settings = {"truth_column": "outcome", "holdout": 0.9, "second_opinion": 0.1, "budget": 300}
    project = Project.create(path, data, CLASSES, guide=GUIDE, **settings)
    rng = np.random.default_rng(0)
    people = {name: ANNOTATORS[kind].fit(table, risk, rng) for name, kind in PEOPLE.items()}
    for name, answer in people.items():
        cues = cues_behind(answer, table, risk)
        project.state_cues(INTERVIEWS["frank"].of(cues, table, CLASSES, rng), name)
    for name, answer in list(people.items()) * 120:
        card = project.ask(annotator=name)
        project.tell(card, CLASSES[answer(card.shown, card.row)], annotator=name)
    return project


def begin_the_interview(page: Page) -> None:
    for name, values in CUES.items():
        page.get_by_role("checkbox", name=name).check()
        pick = page.get_by_role("group", name=name)
        for choice in (values, "decline"):
            pick.get_by_label(choice).check()
    page.get_by_label("above").fill("24")
    page.locator("#interview").focus()
    page.evaluate("scrollTo(0, 0)")


def main(folder: Path) -> None:
    with (
        fill(folder / "loans.cuedrop") as project,
        Server(port=0) as server,
        sync_playwright() as p,
    ):
        server.start(project)
        browser = p.chromium.launch(executable_path=shutil.which("chromium"))
        link = server.link(project.invite(next(iter(PEOPLE))))
        for name, screen in SCREENS.items():
            page = browser.new_page(**screen)
            page.goto(link)
            page.wait_for_selector("#attributes dd")
            page.screenshot(path=IMAGES / name)
        page = browser.new_page(viewport={"width": 1100, "height": 760}, device_scale_factor=1.5)
        page.goto(server.link(project.invite("Kim")))
        begin_the_interview(page)
        page.screenshot(path=IMAGES / "interview.png")
        page = browser.new_page(viewport={"width": 1130, "height": 1830})
        page.goto(f"{server.address}/dashboard?token={project.owner_token()}")
        page.wait_for_selector("#audit article")
        page.screenshot(path=IMAGES / "dashboard.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
