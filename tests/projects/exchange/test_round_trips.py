"""Export, edit, import and audit keep every label with its row, person and mask."""

import json
import random

import polars as pl
import pytest

from cuedrop import CuedropError, audit_decisions
from cuedrop.tables import write_table

COLUMNS = [
    *("row", "label", "hidden", "shown", "status", "status_2", "Status", "annotator", "origin"),
    *("query_id", "note", "asked_at", "arm", "N/A", "007", "+", "=x", "1.0", "True", "a, b", "é"),
]
CLASSES = ["N/A", "None", "007", "+", "-", "=x", "1.0", "1.10", "True", "?", "nan", "inf", "Total"]
PEOPLE = ["owner", "007", "7", "None", "N/A", "1.50", "=x", "Zoë", "label", "True"]
FORMATS = ["csv", "xlsx", "parquet", "jsonl"]


def answers(project):
    """Each answer's row, person, label and mask, in the table's own names."""
    return sorted((a.row, a.annotator, a.label, tuple(a.hidden)) for a in project.answers())


def flipped(labels):
    return labels.with_columns(
        pl.col("label").replace({"approve": "decline", "decline": "approve"})
    )


@pytest.mark.parametrize("seed", range(16))
def test_any_names_survive_any_format(start, tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / f"labels.{FORMATS[seed % 4]}"
    names, classes, people = rng.sample(COLUMNS, 5), rng.sample(CLASSES, 3), rng.sample(PEOPLE, 2)
    table = {name: [round(rng.uniform(-9, 9), 2) for _ in range(30)] for name in names}
    settings = {"classes": classes, "sampler": "random", "never_show": names[:1], "seed": seed}
    if seed % 3 == 0:
        table[names[1]], settings["id_column"] = [f"{n:03}" for n in range(30)], names[1]
    project, other = (start(name, table, **settings) for name in ("project", "other"))
    for person in people * 7:
        project.tell(project.ask(annotator=person), rng.choice(classes), annotator=person)
    given = answers(project)
    project.export(labels=path)

    assert project.import_answers(path, label="label") == 0
    assert [other.import_answers(path, label="label") for _ in range(2)] == [14, 0]
    assert answers(other) == given

    labels = project.labels()
    for line in labels.iter_rows(named=True):
        row, listed = line["row"], json.loads(line["hidden"])
        (mask,) = (answer[3] for answer in given if answer[0] == row)
        assert [line[name] for name in listed] == [table[name][row] for name in mask]
    audit = audit_decisions(path, label="label")
    assert {one.annotator: one.answers for one in audit} == dict.fromkeys(people, 7)

    turn = dict(zip(classes, [*classes[1:], classes[0]], strict=True))
    corrected = labels.with_columns(pl.col("label").replace(turn)).sample(14, shuffle=True, seed=1)
    write_table(corrected.cast({pl.String: pl.Categorical}), path)
    for one in (project, other):
        assert [one.import_answers(path, label="label") for _ in range(2)] == [14, 0]
        assert answers(one) == sorted((row, who, turn[c], mask) for row, who, c, mask in given)


@pytest.mark.parametrize("as_released", [False, True])
@pytest.mark.parametrize("names", [["status", "status_2"], ["status_2", "status"], ["Age", "age"]])
def test_masks_follow_columns_that_the_export_renames(start, tmp_path, names, as_released):
    rng = random.Random(0)
    table = {name: [rng.random() for _ in range(60)] for name in [*names, "c", "d"]}
    project, other = start("project", table, sampler="random"), start("other", table)
    for _ in range(60):
        card = project.ask()
        project.tell(card, "approve" if card.shown.get(names[1], rng.random()) > 0.5 else "decline")
    labels = project.labels()
    written = dict(zip(table, labels.columns[14:], strict=True))
    if as_released:  # Version 0.1 listed the table's own names.
        for own in ("hidden", "shown"):
            lists = (json.loads(text) for text in labels[own])
            released = [json.dumps([n for n in table if written[n] in one]) for one in lists]
            labels = labels.with_columns(pl.Series(own, released))
    write_table(labels, tmp_path / "labels.csv")
    other.import_answers(tmp_path / "labels.csv", label="label")
    assert answers(other) == answers(project)
    (found,), (expected,) = audit_decisions(tmp_path / "labels.csv", label="label"), project.audit()
    assert (found.top_cue, found.fits) == (written[names[1]], expected.fits)


def test_an_old_export_does_not_undo_later_changes(start, label):
    project = start()
    cards = label(project, 6)
    old = project.labels()
    project.revise(cards[0], flipped(old)["label"][0], annotator="ann")
    project.retract(cards[1], annotator="ann")
    project.import_answers(flipped(old)[2:3], label="label")
    later = answers(project)
    with pytest.warns(UserWarning, match="3 of the answers changed after this file was exported"):
        assert project.import_answers(old, label="label") == 0
    assert answers(project) == later


def test_a_merged_project_follows_newer_exports_and_not_older_ones(start, label):
    source, merged = start("source"), start("merged")
    cards = label(source, 4)
    old = source.labels()
    source.revise(cards[0], flipped(old)["label"][0], annotator="ann")
    label(source, 2)
    assert [merged.import_answers(one, label="label") for one in (old, source.labels())] == [4, 3]
    with pytest.warns(UserWarning, match="1 of the answers changed"):
        assert merged.import_answers(old, label="label") == 0
    assert answers(merged) == answers(source)
    assert source.import_answers(merged.labels(), label="label") == 0


def test_people_who_labelled_alone_stay_two_people(start, label):
    one, two, both = start("one"), start("two"), start("both")
    label(one, 8, "owner")
    label(two, 10, "owner")
    for half in (one.labels()[:4], one.labels()[4:]):
        both.import_answers(half, label="label")
    for project in (both, one):
        with pytest.warns(UserWarning, match="10 answers were added under the name 'owner 2'"):
            project.import_answers(two.labels(), label="label")
        assert project.import_answers(two.labels(), label="label") == 0
        assert project.import_answers(flipped(two.labels())[:1], label="label") == 1
        assert project.labels()["annotator"].to_list() == ["owner"] * 8 + ["owner 2"] * 10
    pasted = pl.concat([one.labels()[:8], two.labels()])
    for use in (start("pasted").import_answers, audit_decisions):
        with pytest.raises(CuedropError, match="several projects"):
            use(pasted, label="label")


def test_an_export_that_lost_its_times_still_revises_but_says_so(start, label):
    project = start()
    label(project, 5)
    trimmed = flipped(project.labels()).select("row", "annotator", "label")
    with pytest.warns(UserWarning, match="replaced 5 earlier answers"):
        project.import_answers(trimmed, label="label")
    assert project.labels().select(trimmed.columns).equals(trimmed)


def test_an_export_serves_as_a_form_for_a_second_person(start, label):
    project = start()
    label(project, 5)
    before, form = answers(project), flipped(project.labels())
    project.import_answers(form.with_columns(annotator=pl.lit("bob")), label="label")
    project.import_answers(form.with_columns(cy=pl.col("label")), label="cy")
    assert [one for one in answers(project) if one[1] == "ann"] == before
    assert project.labels()["annotator"].to_list() == ["ann"] * 5 + ["bob"] * 5 + ["cy"] * 5


def test_one_answer_given_twice_in_two_ways_is_refused(start, label):
    project = start()
    label(project, 3)
    before = answers(project)
    with pytest.raises(CuedropError, match="twice"):
        project.import_answers(
            pl.concat([flipped(project.labels()), project.labels()]), label="label"
        )
    assert answers(project) == before


def test_a_ruling_stays_a_ruling_and_is_not_audited(start, label):
    project, other = start(), start("other")
    cards = label(project, 12)
    project.rule(cards[0].row, flipped(project.labels())["label"][0])
    other.import_answers(project.labels(), label="label")
    assert other.consensus().equals(project.consensus())
    assert [one.annotator for one in audit_decisions(project.labels(), label="label")] == ["ann"]


def test_a_class_that_looks_like_a_gap_survives_among_numbers_in_a_workbook(start, tmp_path):
    project, other = (start(name, classes=["1", "2", "N/A"]) for name in ("project", "other"))
    project.import_answers({"row": range(6), "ann": ["1", "N/A", "2"] * 2}, label="ann")
    project.export(labels=tmp_path / "labels.xlsx")
    assert other.import_answers(tmp_path / "labels.xlsx", label="label") == 6
    assert answers(other) == answers(project)


def test_an_exports_ids_and_text_stay_no_attributes_when_its_rows_repeat(start, tmp_path):
    data = {
        "ref": [f"{n * 7 + 1:05}" for n in range(40)],
        "memo": [f"this is case {n}" for n in range(40)],
        "debt": [n % 5 for n in range(40)],
    }
    project = start(data=data, id_column="ref")
    said = random.Random(0).choices(["approve", "decline"], k=40)
    for name in ("ann", "bo", "cy"):
        project.import_answers({"ref": data["ref"], name: said}, label=name)
    project.export(labels=(path := tmp_path / "labels.csv"))
    assert audit_decisions(path, label="label").to_dicts() == project.audit().to_dicts()
    with pytest.raises(CuedropError, match="no attribute"):
        audit_decisions(path, label="label", exclude=["debt"])
