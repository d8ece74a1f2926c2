"""Ordered classes and words, through a project and its exports."""

import polars as pl

from cuedrop import Project, audit_decisions

RISKS = ["low", "mid", "high"]
SIGNS = ["cough", "fever", "rash", "cough; fever", "fever; rash", "rash; cough; fever"]
VISITS = {"pulse": [50 + n * 37 % 90 for n in range(300)], "signs": SIGNS * 50}


def test_a_project_with_ordered_classes_and_a_list(tmp_path, cli):
    def risk(shown):
        signs = shown.get("signs", "")
        return RISKS[("fever" in signs) * (1 + ("rash" in signs))]

    with Project.create(tmp_path / "p.cuedrop", VISITS, RISKS, ordered=True) as project:
        for _ in range(70):
            project.tell(card := project.ask(), risk(card.shown))
        truth = [risk({"signs": signs}) for signs in VISITS["signs"]]
        project.add_outcomes({"row": range(300), "risk": truth}, label="risk")
        insights, training = project.insights(), project.training_set()
        assert (insights.evaluation.metric, insights.audit[0].top_cue) == ("cost", "signs")
        assert insights.evaluation.scores["cost"].value == 0
        assert training.filter(pl.col("guessed") == '["signs"]')["signs"].unique().to_list() == [
            None
        ]
        assert audit_decisions(project.labels(), label="label")[0].top_cue == "signs"
        assert project.add_rows({"pulse": [50], "signs": ["fever; hiccups"]}).added == 1
        project.export(model=tmp_path / "model.json")
    pl.DataFrame(VISITS).write_csv(tmp_path / "new.csv")
    files = tmp_path / "model.json", tmp_path / "new.csv", "--out", tmp_path / "out.csv"
    assert cli("predict", *files).code == 0
    assert pl.read_csv(tmp_path / "out.csv")["prediction"].to_list() == truth
