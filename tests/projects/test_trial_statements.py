"""Which statements a trial's arms use, and the interview alone beside them."""

from dataclasses import replace

import pytest
from sklearn.metrics import roc_auc_score

from cuedrop import CuedropError
from cuedrop.learning import Follower
from cuedrop.projects import Project

RIGHT = {"approve": {"income": "high"}}
BY_AGE = {"approve": {"age": "high"}}
WRONG = {"approve": {"income": "low", "debt": "high", "age": "low"}}
PEOPLE = [f"person {number}" for number in range(6)]


@pytest.fixture
def trial(start, loans, truth):
    """The outcomes of the first 100 loans are held out."""
    data = {**loans, "repaid": truth[:100] + [None] * 200}
    plan = {"trial": ["adaptive", "adaptive+interview"], "trial_answers": 24, "holdout": 1.0}
    usual = {**plan, "truth_column": "repaid", "hiding": "adaptive"}
    return lambda name="loans", **settings: start(name, data, **usual | settings)


@pytest.fixture
def heard(monkeypatch):
    """For each question, the attributes that its learner knew each person to have named."""
    propose, found = Follower.propose, []

    def listening(learner, *arguments, **options):
        statements = learner.observations.statements
        found.append({name: {cue.attribute for cue in own} for name, own in statements.items()})
        return propose(learner, *arguments, **options)

    monkeypatch.setattr(Follower, "propose", listening)
    return found


def curves(project):
    return [arm.curve for arm in project.trial().arms]


def test_an_arm_without_the_interview_neither_asks_nor_learns_by_a_statement(trial, label, heard):
    silent, stated = (trial(name, trial=["none", "adaptive"]) for name in ("silent", "stated"))
    stated.state_cues(WRONG, annotator="ann")
    for project in (silent, stated):
        label(project, 24)
    assert heard == [{}] * 48
    without_rivals = {"arms": (), "rivals": (), "findings": ()}
    assert replace(stated.trial(), **without_rivals) == replace(silent.trial(), **without_rivals)
    assert curves(stated) == curves(silent)
    assert "interview" not in silent.trial().to_html()
    assert stated.trial().interview < 0.5


def test_the_interview_alone_is_scored_on_the_held_out_rows(trial, label, loans, truth, cli):
    project = trial()
    project.state_cues(BY_AGE, annotator="ann")
    project.state_cues(WRONG, annotator="bystander")
    label(project, 24)
    result = project.trial()
    by_age = roc_auc_score([one == "approve" for one in truth[:100]], loans["age"][:100])
    assert result.interview == pytest.approx(by_age, abs=0.005)
    assert [arm.curve[0].score for arm in result.arms] == pytest.approx([0.5, by_age], abs=0.005)
    assert "sing the statements" in result.sentences[0]
    assert result.sentences[1].endswith(f"the interview alone ({100 * result.interview:.1f}).")
    assert '<th scope="row">The interview alone</th>' in result.to_html()
    assert "the interview alone" in cli("trial", project.path).out


def test_a_statement_counts_as_it_stood_at_its_authors_first_answer(trial, label, heard):
    steady, fickle = trial("steady"), trial("fickle")
    fickle.state_cues(BY_AGE, annotator="ann")
    for project in (steady, fickle):
        project.state_cues(RIGHT, annotator="ann")
        label(project, 1, "ann")
        label(project, 1, "bo")
    fickle.state_cues(WRONG, annotator="ann")
    fickle.state_cues(WRONG, annotator="bo")
    for project in (steady, fickle):
        heard.clear()
        label(project, 11, "ann")
        label(project, 11, "bo")
    fickle.state_cues({}, annotator="ann")
    arms = fickle.labels()["arm"][2:]
    assert heard == [{} if arm == "adaptive" else {"ann": {"income"}} for arm in arms]
    with Project.open(fickle.path) as reopened:
        assert curves(reopened) == curves(steady)
        assert reopened.trial().interview == 1


def test_people_randomised_whole_pass_no_statement_to_another_arm(trial, label, heard):
    def run(name, stating):
        project = trial(name, trial=["adaptive+interview"] * 2, trial_design="people")
        for person in stating:
            project.state_cues(WRONG, annotator=person)
        for person in PEOPLE * 4:
            label(project, 1, person)
        return project

    first, second = "adaptive+interview", "adaptive+interview (2)"
    silent = run("silent", [])
    stating = set(silent.labels().filter(arm=second)["annotator"])
    heard.clear()
    stated = run("stated", stating)
    assert [arm.statements for arm in stated.trial().arms] == [0, 3]
    arms = stated.labels()["arm"]
    assert list(map(bool, heard)) == (arms == second).to_list()
    assert list(map(set, heard[6:])) == [stating if arm == second else set() for arm in arms[6:]]
    assert curves(stated)[0] == curves(silent)[0]
    assert f"Nobody in the arm “{first}” named a cue" in str(stated.trial())


def test_going_on_with_an_arm_uses_the_statements_as_it_did(trial, label, loans, cli, heard):
    project = trial()
    project.state_cues(WRONG, annotator="ann")
    label(project, 24)
    stated = project.predict_proba(loans)
    assert "ignore the statements" in cli("trial", project.path, "--go-on-with", "adaptive").err
    ignoring = project.predict_proba(loans)
    assert "interview_alone" in [rival.name for rival in project.insights().evaluation.rivals]
    project.ask(annotator="ann")
    assert heard[-1] == {}
    project.go_on_with("adaptive+interview")
    assert project.predict_proba(loans) == pytest.approx(stated, abs=1e-4)
    project.state_cues({}, annotator="ann")
    assert project.predict_proba(loans) == pytest.approx(ignoring, abs=1e-4)
    assert abs(stated - ignoring).max() > 0.01


def test_the_interview_stays_on_while_an_arm_needs_it(trial):
    with pytest.raises(CuedropError, match="cannot change while the trial runs"):
        trial().configure(interview=False)


def test_a_trial_that_did_not_try_the_statements_leaves_them_in_use(trial, label):
    project = trial(trial=["none", "adaptive"], trial_answers=4)
    label(project, 4)
    project.go_on_with("adaptive")
    assert project.settings.uses_statements


def test_an_arm_with_statements_needs_the_interview_to_be_on(trial):
    with pytest.raises(CuedropError, match="interview is switched off"):
        trial(interview=False)
