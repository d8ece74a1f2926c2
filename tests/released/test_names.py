"""What the docs of a release name only in tables and sentences. Names are added, never removed."""

import json
import re
from importlib import import_module
from inspect import signature

import httpx
import pytest

import cuedrop
from cuedrop import Learner, Project
from cuedrop.learning import Mask
from cuedrop.scoring import save_model
from cuedrop.simulation.annotators import ANNOTATORS
from cuedrop.web import Server
from tests.released.folders import furnish, make_loans
from tests.released.shown import today

DOCUMENTED = set(re.findall(r"\w+", "\n".join(today().values())))
LOANS, CLASSES = make_loans().drop("repaid"), ["approve", "decline"]

MODULES = {
    "": "Learner Query PoolExhaustedError CuedropError Adaptive(share,checks) Rotate(share) "
    "Dropout(angle) error_probability(a,b) Table(kinds) write_table Project load_model "
    "read_table(encoding,separator,header,decimal,dates,gaps,sheet,query,sample,like) "
    "simulate(arms,model,outcomes) plan_trial audit_decisions(label)",
    ".learning": "ScikitActiveML Record",
    ".projects": "NotYoursError ConflictError DoneError ConsentError StorageError StorageFullError "
    "read_guide",
    ".simulation": "Arm Team",
    ".tables": "TableWarning",
}
FLAGS = {
    "inspect": "json encoding separator header-line no-header decimal dates gap sample",
    "label": "budget guide model hiding always-show never-show id trial-score trial-design",
    "invite": "revoke list column",
    "audit": "json hidden exclude",
    "export": "every-query",
    "label-studio": "once",
    "plan-trial": "trial-answers annotator people",
    "trial": "json",
    "simulate": "target positive metric model every",
    "paper": "",
}
ROUTES = {
    "get": "session query(id) history(limit,offset) owner/summary owner/insights owner/settings "
    "owner/answers(limit,offset) owner/notes(limit,offset) owner/review(queue) owner/trial "
    "owner/trial/report.html owner/export/{file}",
    "post": "consent ask tell(id,label,note,seconds,confidence) revise(id,label,expected_label) "
    "rate(id,confidence,expected_label) skip(id,note) retract(id,expected_label) reveal(id) "
    "note(id,note,expected_note) owner/rule(row,label) owner/settings(base_rate,costs) "
    "owner/rows(name) owner/outcomes(name,label,mapping) owner/lookups(count,kind) "
    "owner/invite(name) owner/revoke(name) owner/trial/go-on",
}


def promised(text):
    """Each `name` or `name(argument,argument)`. Only what the docs show may be promised."""
    assert set(re.findall(r"\w+", text)) <= DOCUMENTED
    found = re.findall(r"([^\s(]+)(?:\((.*?)\))?", text)
    return {name: set(re.findall(r"\w+", arguments)) for name, arguments in found}


def assert_offers(thing, text):
    for name, arguments in promised(text).items():
        member = getattr(thing, name)
        assert not arguments or arguments <= set(signature(member).parameters), name


def assert_holds(names, text):
    assert set(promised(text)) <= set(names)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    furnish(folder := tmp_path_factory.mktemp("furnished"), CLASSES)
    with Project.open(folder / "loans.cuedrop", plugins=[]) as project:
        yield project


@pytest.mark.parametrize("module", MODULES)
def test_what_can_be_imported(module):
    assert_offers(import_module(f"cuedrop{module}"), MODULES[module])


@pytest.mark.parametrize("command", FLAGS)
def test_a_commands_flags(command, cli):
    outcome = cli(command, "--help")
    assert outcome.code == 0
    flags = re.findall(r"--[\w-]+", outcome.out)
    assert_holds(flags, " ".join(f"--{flag}" for flag in FLAGS[command].split()))


def test_a_learner_and_what_its_strategies_are_given():
    class Policy:
        trains_on_shown = True

        def hide(self, case):
            assert_offers(case, "names hideable known distances row annotator answers belief rng")
            assert_offers(case.belief.recent(case.annotator).habit, "cues reliance names slip")
            return Mask(case.names[:1])

        def choose(self, turn, count):
            assert_offers(turn.situation, "annotator belief")
            return [(row, self.hide(turn.case(row))) for row in turn.best_rows(count)]

    assert_offers(
        cuedrop,
        "Learner(table,classes,sampler,hiding,always_show,never_show,exclude,model,base_rate,"
        "costs,warm_up,seed)",
    )
    learner = Learner(LOANS, CLASSES, hiding=Policy())
    for label in CLASSES * 2:
        learner.tell(query := learner.ask(), label)
    assert query.hidden
    assert_offers(query, "id row annotator shown display hidden reason")
    assert_offers(
        learner,
        "ask(annotator,row) ask_batch(count,annotator) tell(query,label) revise(query,label) "
        "retract(query) reveal(query) skip(query) release(query) teach(row,label) add_rows predict "
        "predict_proba is_fitted calibrated model weights pending query records taught "
        "restore(records,taught) encode encode_query(query)",
    )
    assert_offers(learner.belief, "trust weights")
    assert_offers(learner.belief.of(None).explanations, "one_cue few_cues weighted_sum guessing")


def test_the_names_of_strategies():
    for setting, names in {
        "sampler": "entropy margin least-confident random committee information-density "
        "inverse-density",
        "hiding": "adaptive rotate dropout dropout-signed none",
        "model": "annotator-aware logistic boosting",
    }.items():
        for name in promised(names):
            assert Learner(LOANS, CLASSES, **{setting: name}).ask().shown
    assert_holds(
        ANNOTATORS,
        "take-the-best tuned sloppy novice narrow biased tree tally expert guesser swapper truth",
    )


def test_a_projects_methods(project):
    own = "ask card tell revise retract skip reveal note consent rate history progress"
    assert_offers(project, " ".join(f"{name}(annotator)" for name in own.split()))
    assert_offers(
        project,
        "invite owner_token revoke authenticate add_rows add_outcomes suggest_lookups draw_lookups "
        "import_answers labels predictions consensus training_set export summary insights curve "
        "answers notes audit review rule model predict predict_proba in_trial trial go_on_with "
        "configure backup(path) plugins",
    )


def test_a_projects_settings_and_their_defaults(tmp_path):
    (tmp_path / "guide.toml").write_text(
        'title = "Loans"\nguidelines = "Judge."\n[classes]\napprove = "Repays"\n'
        '[columns.income]\ndescription = "Before tax"\nunit = "a year"'
    )
    defaults = {"sampler": "entropy", "hiding": "adaptive", "model": "annotator-aware"}
    defaults |= {"second_opinion": 0, "spot_checks": 0, "abandon_after": 1800}
    fixed = {"holdout": 0.5, "seed": 0, "trial_score": "roc_auc", "trial_design": "blocks"}
    changeable = {"base_rate": {"decline": 0.1}, "costs": {"decline": 5}, "budget": 9}
    changeable |= {"guide": cuedrop.projects.read_guide(tmp_path / "guide.toml")}
    study = {"consent": "Agreed?", "practice": 4, "confidence": True, "fixed_rows": [0, 1]}
    columns = {"always_show": ["income"], "never_show": ["debt"], "exclude": ["ref"]}
    with (
        Project.create(tmp_path / "plain.cuedrop", LOANS, CLASSES) as plain,
        Project.create(tmp_path / "spelled.cuedrop", LOANS, CLASSES, **defaults, **fixed) as same,
        Project.create(tmp_path / "study.cuedrop", LOANS, CLASSES, **study, **columns) as other,
    ):
        assert plain.settings == same.settings
        other.configure(**defaults, **changeable)
        assert_holds(other.labels().columns, "confidence consented_at")


def test_the_columns_of_the_exports(project, tmp_path):
    # The default model's weights have become points, as the changelog says.
    linear = Learner(LOANS, CLASSES, model="logistic")
    linear.teach([0, 1], CLASSES)
    save_model(linear.model, tmp_path / "model.json")
    model = json.loads((tmp_path / "model.json").read_text("utf-8"))
    assert_holds(
        model, "format version classes costs calibration attributes coefficients intercepts"
    )
    keys = [key for attribute in model["attributes"] for key in attribute]
    assert_holds(keys, "spec mean scale gap_share labels shares slots")
    for export, columns in {
        project.labels: "query_id row annotator label note status hidden shown revealed asked_at "
        "answered_at seconds revisions origin",
        project.predictions: "prediction calibration outcome split",
        project.training_set: "row query_id annotator origin label weight guessed",
        project.consensus: "row answers consensus probability calibration ruling label",
    }.items():
        assert_holds(export().columns, columns)


def test_an_audits_fields():
    audit = cuedrop.audit_decisions(LOANS, label=LOANS["income"] > 50)
    assert_offers(audit, "to_pandas to_dicts save")
    assert_offers(
        audit[0], "annotator answers summary verdict confidence top_cue cues fits accuracy"
    )
    assert_offers(audit[0].cues[0], "rule cuts answers levels look_alikes")


def test_a_simulations_scores_and_files(tmp_path):
    rates = list(promised("true rough range true+10 true-10"))
    results = cuedrop.simulate(make_loans(), base_rates=rates, repeats=2, queries=2, workers=1)
    scores = "accuracy balanced_accuracy cost roc_auc average_precision brier"
    assert_holds(results.summary[-1].gains, scores)
    assert len(results.to_pandas("hidden")) == len(results.to_polars("hidden"))
    results.save(tmp_path)
    files = "report.html summary.csv summary.json curves.csv hidden.csv figures"
    assert_holds([file.name for file in tmp_path.iterdir()], files)


def test_the_routes_and_their_fields(project):
    headers = {"Authorization": f"Bearer {project.owner_token()}"}
    with Server(port=0) as server:
        assert_offers(server, "wait")
        server.start(project)
        address = f"{server.address}/api"
        with httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=60) as api:
            described = api.get("openapi.json").json()
            assert_holds(api.get("session").json(), "rows_with_others")
            assert_holds(card := api.post("ask").json(), "id shown display hidden")
            answer = json.dumps({"id": card["id"], "label": "approve"})
            assert api.post("tell", content=answer).is_success  # with no content type
            assert_holds(api.get("query?id=9999").json(), "code detail")
    for method, routes in ROUTES.items():
        for path, fields in promised(routes).items():
            route = described["paths"][f"/api/{path}"][method]
            taken = {parameter["name"] for parameter in route.get("parameters", ())}
            for body in re.findall(r"schemas/(\w+)", str(route.get("requestBody"))):
                taken |= set(described["components"]["schemas"][body].get("properties", ()))
            assert fields <= taken, path
