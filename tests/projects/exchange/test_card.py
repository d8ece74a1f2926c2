"""The exported scorecard, and the model card."""

import html
import re
from datetime import date, timedelta
from hashlib import sha256

import numpy as np
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB

from cuedrop import CuedropError
from cuedrop.projects import Guide

MARKUP = "<img src=x onerror=alert(1)>"


def opine(project, labels, who="Ann"):
    project.import_answers({"row": list(range(len(labels))), who: list(labels)}, label=who)


def words_of(project, tmp_path, **more):
    project.export(card=tmp_path / "card.html", **more)
    body = (tmp_path / "card.html").read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def total_by_hand(lines, row):
    total = lines.filter(attribute="(base)")["points"].item()
    for name, value in row.items():
        own = lines.filter(attribute=name)
        if isinstance(value, str):
            total += own.filter(value=value)["points"].item()
        else:
            line = own.filter(pl.col("start") <= value).row(-1, named=True)
            part = (value - line["start"]) / (line["end"] - line["start"])
            total += line["start_points"] + part * (line["end_points"] - line["start_points"])
    return total


@pytest.fixture
def rows(loans):
    return pl.DataFrame(loans).drop("ref")


@pytest.fixture
def bands(loans):
    return [["low", "mid", "high"][int((income - 10) // 27)] for income in loans["income"]]


@pytest.mark.parametrize("model", ["annotator-aware", "logistic"])
def test_a_row_is_totalled_by_hand_from_the_export(start, rows, truth, tmp_path, cli, model):
    project = start(data=rows.to_dict(), model=model)
    opine(project, truth[:100])
    assert cli("export", project.path, "--scorecard", tmp_path / "points.xlsx").code == 0
    lines = pl.read_excel(tmp_path / "points.xlsx")
    assert lines["attribute"][0] == "(base)"
    chances = project.predict_proba(rows[:20])
    totals = [total_by_hand(lines, row) for row in rows[:20].to_dicts()]
    assert totals == pytest.approx(np.log(chances[:, 1] / chances[:, 0]), abs=1e-4)


def test_the_scorecard_says_how_a_score_becomes_a_class(start, rows, bands, tmp_path):
    classes = ["low", "mid", "high"]
    project = start(
        data=rows.to_dict(), classes=classes, ordered=True, costs={"high": 5}, hiding="adaptive"
    )
    opine(project, bands[:150])
    project.export(scorecard=tmp_path / "points.csv")
    lines = pl.read_csv(tmp_path / "points.csv")
    said = lines.filter(attribute="(prediction)")["value"]
    cuts = [float(re.search(r"at least (-?\d+\.\d+)", one)[1]) for one in said[1:]]
    assert [one.split("”")[0][1:] for one in said] == classes
    by_hand = np.searchsorted(cuts, [total_by_hand(lines, row) for row in rows.to_dicts()])
    assert [classes[place] for place in by_hand] == project.predict(rows).tolist()


def test_costs_move_the_cut_and_unordered_classes_each_have_a_base(start, truth, bands, tmp_path):
    project = start(costs={"decline": 4})
    opine(project, truth[:60])
    assert "“decline” is predicted if the score is at least -1.39." in words_of(project, tmp_path)
    project = start("three", classes=["low", "mid", "high"])
    opine(project, bands[:60])
    words = words_of(project, tmp_path, scorecard=tmp_path / "points.csv")
    assert re.findall(r"Points toward “(\w+)”", words) == ["low", "mid", "high"]
    bases = pl.read_csv(tmp_path / "points.csv").filter(attribute="(base)")
    assert bases["class"].to_list() == ["low", "mid", "high"]


def test_the_card_holds_what_a_board_asks_for(start, loans, truth, tmp_path):
    sex = ["m" if income > 45 else "f" for income in loans["income"]]
    data = {**loans, "sex": sex, "repaid": [None] * 200 + truth[200:]}
    project = start(data=data, protected=["sex"], struck=["debt"], truth_column="repaid")
    opine(project, truth[:150])
    words = words_of(project, tmp_path, model=tmp_path / "model.json")
    insights = project.insights()
    assert words.startswith("Model card The model chooses a protected group less often. By sex")
    for expected in (
        "Ann 150 Goes by one attribute, income",
        "As it rises, the answer is “decline”, then “approve”",
        "The owner struck debt",
        "Source: 150 answers of Ann",
        insights.evaluation.verdict,
        insights.impact.warning,
        "no legal finding",
        sha256((tmp_path / "model.json").read_bytes()).hexdigest(),
    ):
        assert expected in words


@pytest.mark.parametrize(("model", "interviews"), [("annotator-aware", 1), ("logistic", 0)])
def test_the_card_counts_only_what_the_model_learned_from(
    start, loans, truth, tmp_path, model, interviews
):
    data = {**loans, "repaid": truth[:40] + [None] * 260}
    project = start(data=data, truth_column="repaid", holdout=1.0, model=model)
    project.state_cues({"approve": {"income": "high"}}, "Ann")
    opine(project, truth[:70])  # The first 40 are about held-out rows.
    words = words_of(project, tmp_path)
    assert f"It rests on 30 answers, {interviews} interview" in words
    assert ("Source: statement of Ann" in words) == bool(interviews)


def test_a_card_alone_names_the_model_that_is_exported_later(start, truth, tmp_path, cli):
    project = start()
    opine(project, truth[:60])
    words = words_of(project, tmp_path)
    assert "There are no outcomes, so there are no scores." in words
    assert "nobody has checked whether the model treats groups alike" in words
    cli("export", project.path, "--model", tmp_path / "later.json")
    assert sha256((tmp_path / "later.json").read_bytes()).hexdigest() in words
    sql, card = tmp_path / "model.sql", tmp_path / "card.html"
    assert (
        cli("export", project.path, "--model", sql, "--dialect", "duckdb", "--card", card).code == 0
    )
    assert sha256(sql.read_bytes()).hexdigest() in card.read_text(encoding="utf-8")


@pytest.mark.parametrize("model", ["boosting", GaussianNB()])
def test_a_model_without_points_has_a_card_and_no_scorecard(start, truth, tmp_path, model):
    project = start(model=model, protected=["home"])
    opine(project, truth[:60])
    words = words_of(project, tmp_path, model=tmp_path / "model.skops")
    assert "It has no scorecard, and gives no reasons" in words
    assert sha256((tmp_path / "model.skops").read_bytes()).hexdigest() in words
    with pytest.raises(CuedropError, match="no scorecard"):
        project.export(card=tmp_path / "other.html", scorecard=tmp_path / "points.csv")
    assert not (tmp_path / "other.html").exists()


def test_the_card_holds_no_value_of_one_person(start, tmp_path):
    """Row 0 is rare in every way. The clinic “Skye” has many rows, but all are one patient's."""
    rng = np.random.default_rng(0)
    days = [date(1950, 1, 1) + timedelta(int(n)) for n in rng.permutation(20_000)[:800]]
    data = {
        "ref": [f"REF{n:04}" for n in range(400)],
        "patient": ["P0"] * 14 + [f"P{n}" for n in range(14, 400)],
        "pay": [987_654, *(20_003 + 10 * rng.permutation(7000)[:399]).tolist()],
        "children": [77, *rng.integers(0, 3, 399).tolist()],
        "clinic": ["Skye"] * 14 + ["Foula", *rng.choice(["Leeds", "York"], 385).tolist()],
        "skills": ["falconry; sql"] * 3 + rng.choice(["sql; go", "go; c", "c"], 397).tolist(),
        "joined": days[:400],
        "born": days[400:],
        "faith": ["Jain"] * 4 + rng.choice(["none", "other"], 396).tolist(),
    }
    said = ["approve" if pay > 50_000 else "decline" for pay in data["pay"]]
    roles = {"id_column": "ref", "group_column": "patient", "protected": ["born", "faith"]}
    project = start(data=data | {"true": said[:200] + [None] * 200}, truth_column="true", **roles)
    project.skip(project.ask(annotator="Cy"), annotator="Cy", note="She is my neighbour")
    opine(project, said)
    opine(project, ["decline" if one == "York" else "approve" for one in data["clinic"]], "Bo")
    words = words_of(project, tmp_path)
    assert all(common in words for common in ("Leeds", "sql", "other", "By born", "beyond"))
    secrets = ["REF0", "Skye", "Foula", "falconry", "Jain", "neighbour", "9877", *map(str, days)]
    secrets += [format(pay, form) for pay in data["pay"] for form in ("", ",")]
    fingerprint = re.search(r"\b[0-9a-f]{64}\b", words)[0]
    assert [one for one in secrets if one in words.replace(fingerprint, "")] == []
    assert not re.search(r" 77 [-+]", words)


def test_the_card_prints_on_a4_and_loads_nothing(start, loans, tmp_path, page):
    data = {MARKUP: [MARKUP, "W" * 150] * 150, "income": loans["income"], "home": loans["home"]}
    project = start(data=data, classes=[MARKUP, "no"], guide=Guide(title=MARKUP), protected="home")
    opine(project, [MARKUP, "no"] * 40, f"{MARKUP} too")
    project.export(card=tmp_path / "card.html")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})  # A4, within its margins
    page.goto((tmp_path / "card.html").as_uri())
    assert (len(asked), page.locator("img, script").count()) == (1, 0)
    assert page.locator(".chart h4").first.text_content() == MARKUP
    assert page.evaluate("document.documentElement.scrollWidth") <= 680


@pytest.mark.parametrize(
    ("named", "words"),
    [({"card": "card.pdf"}, "in .html"), ({"scorecard": "points.html"}, ".csv")],
)
def test_a_wrong_name_is_refused(start, tmp_path, named, words):
    with pytest.raises(CuedropError, match=words):
        start().export(**{part: tmp_path / name for part, name in named.items()})


def test_a_dialect_needs_a_model(start, tmp_path):
    with pytest.raises(CuedropError, match="Name a model's file"):
        start().export(labels=tmp_path / "labels.csv", dialect="duckdb")


@pytest.mark.parametrize(("answers", "said"), [(0, "Has not answered yet"), (4, "do not show")])
def test_a_card_needs_no_audited_cue(start, truth, tmp_path, answers, said):
    project = start(model="annotator-aware")
    project.state_cues({"approve": {"income": "high"}}, "Ann")
    if answers:
        opine(project, truth[:answers])
    assert said in words_of(project, tmp_path)


def test_the_headline_warns_of_a_group_that_the_card_does_not_name(start, tmp_path):
    sex = ["f"] * 60 + ["m"] * 540
    case = [*range(510), *np.arange(510, 519).repeat(10)]  # Any 90 rows could be nine people.
    gap = np.random.default_rng(0).normal(size=600) + 3 * (np.arange(600) < 60)
    data = {"gap": gap, "sex": sex, "case": case}
    project = start(data=data, protected=["sex"], group_column="case", model="annotator-aware")
    project.state_cues({"decline": {"gap": "high"}}, "Ann")
    words = words_of(project, tmp_path)
    assert "The model chooses a protected group less often" in words
    assert "of “a small group”" in words


def test_the_headline_tells_the_model_from_the_answers_behind_it(start, tmp_path):
    sex = ["f", "m"] * 300
    skill = np.random.default_rng(0).normal(size=300).repeat(2)
    gap = np.tile([2.0, 0.0], 300)
    project = start(data={"skill": skill, "gap": gap, "sex": sex}, protected=["sex"])
    opine(project, np.where(skill - gap > -1, "approve", "decline")[:300])
    assert "The model chooses a protected group less often" in words_of(project, tmp_path)
    project.configure(struck=["gap"])
    assert "The model misses no four-fifths mark, but some answers" in words_of(project, tmp_path)
