import json

import numpy as np
import polars as pl
import pytest
from scipy import stats

from cuedrop import CuedropError, audit_decisions, read_table


@pytest.fixture
def loans():
    rng = np.random.default_rng(0)
    numbers = {
        name: rng.uniform(0, 100, 300).round(1) for name in ("income", "debt", "age", "noise")
    }
    return pl.DataFrame({**numbers, "home": rng.choice(["own", "rent", "family"], 300)})


def words(flags):
    return np.where(flags, "yes", "no")


def test_one_cue_is_found_with_its_cut_and_direction_despite_slips(loans):
    slips = np.random.default_rng(1).random(300) < 0.15
    [finding] = audit_decisions(loans, label=words((loans["debt"] < 30).to_numpy() ^ slips))
    [cue] = finding.cues
    assert (finding.verdict, finding.top_cue, cue.answers) == ("one-cue", "debt", ("yes", "no"))
    assert cue.cuts == pytest.approx((30,), abs=3)
    assert finding.fits["one-cue"].value == pytest.approx(1 - slips.mean(), abs=0.03)
    assert "“no” when debt is above" in finding.summary


def test_a_flawless_cut_is_one_cue_though_other_attributes_nearly_match_it():
    table = read_table("sample:wdbc").drop("diagnosis")
    column = table.columns[22]
    [finding] = audit_decisions(table, label=column.numbers > np.quantile(column.numbers, 0.605))
    assert (finding.verdict, finding.top_cue) == ("one-cue", column.name)


def test_a_category_and_three_classes(loans):
    assert audit_decisions(loans, label=words(loans["home"] == "own"))[0].cues[0].rule == (
        "“yes” when home is own, otherwise “no”"
    )
    bands = np.array(["young", "middle", "old"])[np.digitize(loans["age"], [30, 60])]
    [finding] = audit_decisions(loans, label=bands)
    assert (finding.verdict, finding.cues[0].answers) == ("one-cue", ("young", "middle", "old"))


@pytest.mark.parametrize(
    ("decide", "best"),
    [
        (lambda a, b, c: 1.2 * a + b + c > 160, "weighted-sum"),
        (lambda a, b, c: (a > 70) | ((b > 40) & (c > 50)), "tree"),
        (lambda a, b, c: 1 * (a > 50) + (b > 50) + (c > 50) > 1, "tally"),
    ],
)
def test_several_cues_are_named_with_the_model_that_fits_them(loans, decide, best):
    [finding] = audit_decisions(loans, label=decide(*loans.to_numpy()[:, :3].astype(float).T))
    assert finding.verdict == "several-cues"
    assert {cue.attribute for cue in finding.cues} == {"income", "debt", "age"}
    assert max(finding.fits, key=lambda model: finding.fits[model].value) == best


def test_few_answers_one_answer_and_random_answers_are_unclear(loans):
    coin = np.random.default_rng(1).random(300) < 0.5
    die = np.random.default_rng(1).integers(40, size=300)
    for rows, label in [(6, loans["age"] > 50), (300, ["yes"] * 300), (300, coin), (300, die)]:
        [finding] = audit_decisions(loans[:rows], label=label[:rows])
        assert (finding.verdict, finding.top_cue, finding.confidence) == ("unclear", None, None)


def test_masks_bring_out_the_order_of_the_cues(loans):
    order = ["debt", "age", "income"]
    depth = np.random.default_rng(0).integers(0, 3, 300)
    label = [loans[order[level]][row] > 50 for row, level in enumerate(depth.tolist())]
    hidden = [order[:level] for level in depth]
    for table, masks in [
        (loans, hidden),
        (loans.with_columns(m=pl.Series(map(";".join, hidden))), "m"),
    ]:
        [finding] = audit_decisions(table, label=label, hidden=masks)
        assert (finding.verdict, [cue.attribute for cue in finding.cues]) == ("one-cue", order)


@pytest.mark.parametrize("most_answers", [80, 2000])
def test_a_finding_does_not_depend_on_the_order_of_the_answers(loans, most_answers, monkeypatch):
    monkeypatch.setattr("cuedrop.audit.examination.MOST_ANSWERS", most_answers)
    rng = np.random.default_rng(1)
    table = pl.concat([loans[:100], loans[:60]]).with_columns(
        said=rng.random(160) < 0.15, mask=rng.choice(["", "debt", "home;age"], 160)
    )
    table = table.with_columns(said=pl.col("said") ^ (pl.col("debt") + pl.col("age") > 100))
    one, other = (
        audit_decisions(rows, label="said", hidden="mask").to_dicts()
        for rows in (table, table[rng.permutation(160)])
    )
    assert one == other


def test_a_finding_says_that_it_rests_on_a_sample(monkeypatch):
    monkeypatch.setattr("cuedrop.audit.examination.MOST_ANSWERS", 80)
    ages = np.arange(200)
    [finding] = audit_decisions({"age": ages}, label=words(ages > 90))
    assert "sure, from 80 sampled answers" in finding.summary


def test_one_revised_answer_hardly_moves_a_finding(loans):
    said = (loans["debt"][:100] < 40).to_numpy() ^ (np.random.default_rng(1).random(100) < 0.15)
    revised = said ^ (np.arange(100) == 7)
    before, after = (audit_decisions(loans[:100], label=one)[0] for one in (said, revised))
    assert (before.verdict, before.top_cue) == (after.verdict, after.top_cue) == ("one-cue", "debt")
    for model, fit in before.fits.items():
        assert after.fits[model].value == pytest.approx(fit.value, abs=0.04)


def test_attributes_that_go_together_are_not_told_apart(loans):
    table = loans.with_columns(monthly=loans["income"] / 12)
    [finding] = audit_decisions(table, label=loans["income"] > 40)
    assert {finding.top_cue, *finding.cues[0].look_alikes} == {"income", "monthly"}
    assert "cannot tell" in finding.summary


def test_the_command_audits_each_person_with_their_accuracy(loans, cli, tmp_path):
    is_first = np.arange(300) % 2 == 0
    truth = words(loans["income"] > 50)
    decision = np.where(is_first, truth, words(loans["age"] > 50))
    table = loans.rename({"age": "<b>age"}).with_columns(
        who=np.where(is_first, "Ann", "<i>Bo"), decision=decision, repaid=np.char.upper(truth)
    )
    table.write_csv(tmp_path / "past.csv")
    command = ["audit", tmp_path / "past.csv", "--label", "decision", "--annotator", "who"]
    command += ["--truth", "repaid"]
    found = {one["annotator"]: one for one in json.loads(cli(*command, "--json").out)}
    assert {name: one["top_cue"] for name, one in found.items()} == {
        "Ann": "income",
        "<i>Bo": "<b>age",
    }
    right = int((decision == truth)[~is_first].sum())
    interval = stats.binomtest(right, 150).proportion_ci(method="wilson")
    expected = {"value": right / 150, "low": interval.low, "high": interval.high, "count": 150}
    assert found["<i>Bo"]["accuracy"] == pytest.approx(expected)

    assert "Ann: one-cue" in cli(*command, "--out", tmp_path / "audit.html").out
    audit = audit_decisions(table, label="decision", annotator="who", truth="repaid")
    for html in ((tmp_path / "audit.html").read_text(), audit._repr_html_()):
        assert "&lt;b&gt;age" in html
        assert "<i>Bo" not in html
    assert audit.to_pandas()["verdict"].tolist() == ["one-cue"] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "hom"}, "Did you mean 'home'"),
        ({"label": "income"}, "different values"),
        ({"label": ["yes"]}, "1 values for 300 rows"),
        ({"label": "home", "truth": [0, 1] * 150}, "no class in common"),
        ({"label": "home", "hidden": [["dept"]] * 300}, "Did you mean 'debt'"),
    ],
)
def test_a_mistake_names_its_mend(loans, options, message):
    with pytest.raises(CuedropError, match=message):
        audit_decisions(loans, **options)


@pytest.mark.parametrize(
    ("decide", "rule"),
    [
        (np.isnan, "“yes” when age is missing, otherwise “no”"),
        (lambda age: abs(age - 50) < 20, "“no” when age is above 70, “yes” when age is above 30"),
    ],
)
def test_a_gap_or_a_band_is_still_one_cue(loans, decide, rule):
    ages = np.where(loans["noise"] < 20, np.nan, loans["age"])
    table = loans.drop("noise").with_columns(age=ages)
    [finding] = audit_decisions(table, label=words(decide(ages)))
    assert (finding.verdict, finding.cues[0].match.value) == ("one-cue", 1)
    assert finding.cues[0].rule.startswith(rule)


def test_a_frames_own_columns_may_be_given_by_value(loans):
    frame = loans.to_pandas().assign(said=words(loans["age"] > 50), mask=[("debt",), np.nan] * 150)
    for hidden in ("mask", frame["mask"]):
        [finding] = audit_decisions(frame, label=frame["said"], hidden=hidden)
        assert (finding.top_cue, finding.hidden_share) == ("age", pytest.approx(0.1))


def test_a_rule_keeps_both_of_its_tails():
    pressure = np.random.default_rng(0).normal(125, 24, 600).round()
    risk = np.array(["low", "mid", "high"])[np.digitize(abs(pressure - 125), [22, 36])]
    [finding] = audit_decisions({"pressure": pressure, "visit": np.arange(600) % 7}, label=risk)
    assert finding.cues[0].answers == ("high", "mid", "low", "mid", "high")


def test_a_word_is_named_as_the_cue(loans):
    leave = np.arange(len(loans)) % 7 == 0
    texts = [
        f"Worked for {n % 11} years as a clerk." + " Took maternity leave." * bool(has)
        for n, has in enumerate(leave)
    ]
    table = loans.with_columns(cv=pl.Series(texts))
    [finding] = audit_decisions(table, label=np.where(leave, "decline", "hire"))
    assert finding.verdict == "one-cue"
    assert finding.cues[0].rule == "“decline” when cv mentions maternity, otherwise “hire”"


@pytest.mark.parametrize("seed", range(5))
def test_one_rare_diagnosis_is_one_cue(seed):
    rng = np.random.default_rng(seed)
    table = {"diagnosis": rng.choice([f"d{n}" for n in range(40)], 400), "age": rng.random(400)}
    [finding] = audit_decisions(table, label=table["diagnosis"] == "d3")
    assert (finding.verdict, finding.top_cue) == ("one-cue", "diagnosis")


def skills(rng, count):
    known = ["python", "sql", "aws", "go", "rust", "java", "excel", "r"]
    return ["; ".join(rng.choice(known, rng.integers(1, 5), replace=False)) for _ in range(count)]


def test_a_finding_about_words_does_not_depend_on_the_order_either():
    rng = np.random.default_rng(0)
    table = pl.DataFrame({"skills": skills(rng, 60), "slip": rng.random(60) < 0.25})
    table = table.select("skills", said=pl.col("skills").str.contains("sql") ^ pl.col("slip"))
    one, other = (audit_decisions(rows, label="said").to_dicts() for rows in (table, table[::-1]))
    assert one == other


@pytest.mark.parametrize("seed", range(6))
def test_two_words_that_must_come_together_are_not_one_cue(seed):
    rng = np.random.default_rng(seed)
    table = {"skills": skills(rng, 300), "age": rng.normal(size=300)}
    said = ["sql" in cell and "python" in cell for cell in table["skills"]]
    [finding] = audit_decisions(table, label=said)
    assert (finding.verdict, finding.top_cue) == ("several-cues", "skills")
