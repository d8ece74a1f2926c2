"""Using the dashboard as its owner would."""

import csv

from playwright.sync_api import expect


def by_income(loans, rows):
    return [["decline", "approve"][loans["income"][row] > 70_000_100] for row in rows]


def opine(project, who, rows, labels):
    answers = {"row": list(rows), "said": labels, "who": [who] * len(labels)}
    project.import_answers(answers, label="said", annotator="who")


def dashboard(page, served):
    page.goto(f"{served.server.address}/dashboard?token={served.token('owner')}")
    expect(page.locator("#verdict")).not_to_be_empty()
    return page


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def as_file(name, *lines):
    return {"name": name, "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
