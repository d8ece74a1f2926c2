"""A labelling project in one file. Each method hands its work to the part that does it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import polars as pl
from numpy.typing import NDArray

from cuedrop.audit import Audit
from cuedrop.errors import checked_row, unknown_name
from cuedrop.learning.record.statement import Cues, cues_of
from cuedrop.plugins import names_a_module
from cuedrop.projects import settings as options
from cuedrop.projects.analysis.auditor import Auditor
from cuedrop.projects.analysis.insights import Insights, curve_table
from cuedrop.projects.analysis.review import Queue, Review, ReviewRow, describe_row, review
from cuedrop.projects.analysis.selection import impact_of
from cuedrop.projects.analysis.summary import Answer, Summary, latest, noted, summarise
from cuedrop.projects.errors import DoneError
from cuedrop.projects.exchange import lookups, new_rows, outcomes
from cuedrop.projects.exchange.batches import Arrival, Withdrawal, batches_frame, withdraw
from cuedrop.projects.exchange.exports.bundle import write_exports
from cuedrop.projects.exchange.exports.consensus import consensus_frame
from cuedrop.projects.exchange.exports.labels import labels_frame
from cuedrop.projects.exchange.exports.model_tables import predictions_table, training_table
from cuedrop.projects.exchange.files import PathLike
from cuedrop.projects.exchange.importing import import_answers
from cuedrop.projects.exchange.known_rows import Alike
from cuedrop.projects.exchange.matching import Match
from cuedrop.projects.founding import create_project
from cuedrop.projects.interviews import Interviews
from cuedrop.projects.labelling.cards import Card, make_card
from cuedrop.projects.labelling.desk import Desk
from cuedrop.projects.labelling.invitations import Invitations
from cuedrop.projects.labelling.progress import (
    Progress,
    latest_done,
    own_query,
    progress_of,
    rows_with_others,
)
from cuedrop.projects.labelling.rulings import set_ruling
from cuedrop.projects.record.people import OWNER
from cuedrop.projects.settings import Settings
from cuedrop.projects.trial.course import abandon, settings_of_arm
from cuedrop.projects.workspace import Workspace
from cuedrop.tables import Spellings, Table, warn
from cuedrop.trials import TrialResult

P = ParamSpec("P")
T = TypeVar("T")


class Project:
    """A table, its settings and a log of every query and answer, in one SQLite file.

    Get one from `create` or `open`. Threads may share a project, and processes may share its file.
    Whatever a method changes is on disk when it returns.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.path = workspace.store.path
        self.id = str(workspace.store.get_property("id"))
        self.invitations = Invitations(workspace.store)
        self.interviews = Interviews(workspace)

    @classmethod
    def create(cls, path: PathLike, data: Any, classes: Sequence[str], **settings: Any) -> Self:
        """Start a project on a frame, a Table or a table's file. The options are `Settings`'."""
        plugins = create_project(Path(path).expanduser(), data, {"classes": classes, **settings})
        return cls.open(path, model=options.own_classifier(settings.get("model")), plugins=plugins)

    @classmethod
    def open(cls, path: PathLike, *, model: Any = None, plugins: Iterable[str] = ()) -> Self:
        """Open a project. Its file holds no code, so what it needs of yours is passed again.

        Args:
            model: your own classifier, if it was made with one.
            plugins: each `module:Name` that it may import in order to ask.
        """
        named = frozenset([plugins] if isinstance(plugins, str) else plugins)
        file = Path(path).expanduser().absolute()
        workspace = Workspace(file, options.own_classifier(model), named)
        try:
            project = cls(workspace)
            options.check_same_model(project.settings, model)
        except BaseException:
            workspace.close()
            raise
        return project

    def backup(self, path: PathLike) -> None:
        """Copy the project, with every answer so far, to a new file. Labelling may go on."""
        self.workspace.store.copy_to(Path(path).expanduser())

    def close(self) -> None:
        self.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Project {str(self.path)!r}>"

    def in_background(
        self, method: Callable[Concatenate["Project", P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call a slow method, such as `Project.insights`, so that no annotator waits for it."""
        return self.workspace.in_background(lambda there: method(Project(there), *args, **kwargs))

    # Settings and trials

    @property
    def settings(self) -> Settings:
        with self.workspace.store.reading() as history:
            return history.settings

    @property
    def table(self) -> Table:
        return self.workspace.setup.table

    @property
    def plugins(self) -> list[str]:
        """Each `module:Name` that the user has named, and must name again to open and ask."""
        return sorted(filter(names_a_module, self.workspace.plugins))

    def configure(self, **changes: Any) -> None:
        """Change settings from now on. Those that earlier answers rest on cannot change."""
        self.workspace.configure(changes, given=changes)

    @property
    def in_trial(self) -> bool:
        """Whether a trial is still collecting its answers."""
        with self.workspace.store.reading() as history:
            return history.trial.is_running

    def trial(self) -> TrialResult:
        """While the trial runs, its progress and what it `needs`. Afterwards, its stored result."""
        return self.workspace.trial()

    def abandon_trial(self) -> None:
        """End the trial for good, with no verdict. The project keeps its answers, and goes on."""
        with self.workspace.writing() as (journal, _):
            abandon(journal)

    def go_on_with(self, arm: str) -> None:
        """After the trial, ask as this arm did."""
        self.workspace.configure(settings_of_arm(self.workspace.snapshot().history, arm), given=())

    # People

    def owner_token(self) -> str:
        """A new token for the owner. Only hashes are kept, so an earlier one cannot be shown."""
        return self.invitations.issue(OWNER)

    def invite(self, name: str) -> str:
        """A new token for an annotator. Their earlier ones stay valid until revoked."""
        return self.invitations.invite(name)

    def revoke(self, name: str) -> None:
        """End all of a person's tokens. Their answers stay; the rows that they hold come back."""
        self.invitations.revoke(name)

    def authenticate(self, token: str) -> str | None:
        """Whose token this is, if it is valid."""
        return self.invitations.holder(token)

    # Labelling. Repeating any of these changes nothing more.

    def consent(self, *, annotator: str = OWNER) -> datetime | None:
        """Record that this person accepts the consent text, and give the time at which they did."""
        with self._desk(annotator) as desk:
            return desk.consent()

    def state_cues(self, cues: Cues, annotator: str = OWNER) -> None:
        """Take what this person says points to each class. It replaces their earlier statement."""
        with self._desk(annotator) as desk:
            desk.state_cues(cues)

    @property
    def statements(self) -> dict[str, Cues]:
        """What each person says that they go by, as `state_cues` takes it. A skip is empty."""
        with self.workspace.store.reading() as history:
            return {str(name): cues_of(one) for name, one in history.statements.items()}

    def ask(self, *, annotator: str = OWNER) -> Card:
        """The row that this person holds, or else a new one. Raises DoneError at the end."""
        self.workspace.chooser()  # Built before the transaction, so that no other process waits.
        with self._desk(annotator) as desk:
            try:
                return desk.ask(self.workspace.chooser())
            except DoneError as error:
                done = error  # The rows that were released on the way stay released.
        raise done

    def tell(
        self,
        query: Card | int,
        label: object,
        *,
        annotator: str = OWNER,
        seconds: float | None = None,
        note: str | None = None,
        confidence: int | None = None,
    ) -> Card:
        """Save an answer, even one that comes after its row went back to the pool."""
        with self._desk(annotator) as desk:
            return desk.tell(query, label, seconds, note, confidence)

    def rate(self, query: Card | int, confidence: int, *, annotator: str = OWNER) -> Card:
        """Say how sure an answer is, from 1 (a guess) to 5. Changing the answer clears this."""
        with self._desk(annotator) as desk:
            return desk.rate(query, confidence)

    def revise(self, query: Card | int, label: object, *, annotator: str = OWNER) -> Card:
        """Change an answer. The earlier one stays in the log and in the export."""
        with self._desk(annotator) as desk:
            return desk.revise(query, label)

    def retract(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """Undo an answer or a skip. `ask` then gives this query again."""
        with self._desk(annotator) as desk:
            return desk.retract(query)

    def skip(self, query: Card | int, *, annotator: str = OWNER, note: str | None = None) -> Card:
        """Pass on a row. It may go to someone else, but not to this person again."""
        with self._desk(annotator) as desk:
            return desk.skip(query, note)

    def reveal(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """Show all but the never-shown columns. The model then trains on what was seen."""
        with self._desk(annotator) as desk:
            return desk.reveal(query)

    def note(self, query: Card | int, text: str, *, annotator: str = OWNER) -> Card:
        """Set the query's note; an empty one clears it."""
        with self._desk(annotator) as desk:
            return desk.note(query, text)

    def card(self, query: Card | int, *, annotator: str = OWNER) -> Card:
        """One of this person's queries as it stands now."""
        with self.workspace.store.reading() as history:
            return make_card(own_query(history, annotator, query), self.workspace.setup, history)

    def history(self, *, annotator: str = OWNER, limit: int = 50, offset: int = 0) -> list[Card]:
        """This person's answered and skipped queries, the latest first."""
        with self.workspace.store.reading() as history:
            setup, done = self.workspace.setup, latest_done(history, annotator, offset + limit)
            return [make_card(record, setup, history) for record in done[offset:]]

    def progress(self, *, annotator: str = OWNER) -> Progress:
        with self.workspace.store.reading() as history:
            return progress_of(history, annotator)

    def rows_with_others(self, *, annotator: str = OWNER) -> int:
        """How many rows others hold that would be open to this person if they were given up."""
        with self.workspace.store.reading() as history:
            return rows_with_others(history, annotator)

    @contextmanager
    def _desk(self, annotator: str) -> Iterator[Desk]:
        with self.workspace.writing() as (journal, setup):
            yield Desk(journal, setup, annotator)

    # Bringing data in: a frame, a Table or a table's file. It is taken whole, or not at all.
    # `name` is what to call its batch, `match` what the user vouches for in finding its rows, and
    # `dry_run` gives the result without changing anything.

    def add_rows(
        self,
        data: Any,
        *,
        alike: Alike | None = None,
        name: str | None = None,
        dry_run: bool = False,
    ) -> new_rows.AddedRows:
        """Add the rows that the project does not have yet, and warn if they differ from its own.

        Values in the truth column are taken as outcomes. `alike` says whether lines with a known
        row's values are the `"same"` rows or `"new"` ones, where that cannot be told.
        """
        arrival = Arrival.of(data, name, new_rows.required_columns(self.table, self.settings))
        added = new_rows.add_rows(self.workspace, arrival, alike, dry_run)
        warn(*added.warnings)
        return added

    def add_outcomes(
        self,
        data: Any,
        *,
        label: str,
        mapping: Spellings | None = None,
        match: Match | None = None,
        name: str | None = None,
        dry_run: bool = False,
    ) -> outcomes.AddedOutcomes:
        """Add or correct true outcomes from the column `label`. A blank one changes nothing.

        `mapping` gives the class for each other word, such as `{"yes": "approve", "open": None}`.
        """
        arrival = Arrival.of(data, name)
        added = outcomes.add_outcomes(self.workspace, arrival, label, mapping, match, dry_run)
        warn(*added.warnings)
        return added

    def import_answers(
        self,
        data: Any,
        *,
        label: str,
        annotator: str | None = None,
        match: Match | None = None,
        name: str | None = None,
    ) -> int:
        """Add opinions from the column `label`, and count those that are new or changed.

        `annotator` names the column that says whose each is; an export needs none.
        """
        return import_answers(self.workspace, Arrival.of(data, name), label, annotator, match)

    def batches(self) -> pl.DataFrame:
        """A line for each file of rows, outcomes or opinions that came in, the oldest first."""
        with self.workspace.store.reading() as history:
            return batches_frame(history)

    def withdraw(self, batch: int) -> Withdrawal:
        """Take a batch back. Answers to its rows stay in the export, and train nothing."""
        return withdraw(self.workspace, batch)

    def suggest_lookups(self, count: int = 30) -> pl.DataFrame:
        """The rows whose outcomes are most worth looking up. These are always taught."""
        return lookups.suggest(self.workspace, count)

    def draw_lookups(self, count: int = 30) -> pl.DataFrame:
        """Random rows to look up, so that the model can be scored. These are always held out."""
        return lookups.draw(self.workspace, count)

    # Results

    @property
    def model(self) -> Any:
        """The model of all answers so far: a fitted scikit-learn pipeline on the raw frame."""
        return self.workspace.snapshot().fitted().model

    def predict(self, data: Any) -> NDArray[Any]:
        return self.workspace.snapshot().fitted().predict(data)

    def predict_proba(self, data: Any) -> NDArray[Any]:
        return self.workspace.snapshot().fitted().predict_proba(data)

    def scorecard(self) -> pl.DataFrame:
        """Each attribute's points by range or level, the doubt about them, and their source."""
        return self.workspace.snapshot().fitted().scorecard()

    def explain(self, data: Any, toward: str | None = None) -> pl.DataFrame:
        """Each row's points, which add up to its score, as `Learner.explain` gives them."""
        return self.workspace.snapshot().fitted().explain(data, toward)

    def labels(self, *, every_query: bool = False) -> pl.DataFrame:
        """One row an answer; with `every_query`, also those skipped, pending or abandoned."""
        return labels_frame(self.workspace.snapshot(), every_query)

    def predictions(self) -> pl.DataFrame:
        """Every row of the table, in order, with its prediction, probabilities and any outcome."""
        snapshot = self.workspace.snapshot()
        return predictions_table(snapshot, snapshot.fitted())

    def training_set(self) -> pl.DataFrame:
        """What the model is trained on, with weights. Hidden values are the model's guesses."""
        snapshot = self.workspace.snapshot()
        return training_table(snapshot, snapshot.fitted())

    def consensus(self) -> pl.DataFrame:
        """Every row of the table, in order, with its consensus, and any ruling and outcome."""
        snapshot = self.workspace.snapshot()
        return consensus_frame(snapshot, snapshot.learner())

    def export(
        self,
        *,
        labels: PathLike | None = None,
        predictions: PathLike | None = None,
        model: PathLike | None = None,
        training: PathLike | None = None,
        consensus: PathLike | None = None,
        curve: PathLike | None = None,
        scorecard: PathLike | None = None,
        card: PathLike | None = None,
        every_query: bool = False,
        dialect: str | None = None,
    ) -> None:
        """Write the files named, all as of one moment, each in the format that its suffix names.

        `card` is the model card, in HTML. `dialect` is that of a `model` whose name ends in .sql.
        """
        paths = {"labels": labels, "predictions": predictions, "model": model}
        paths |= {"training": training, "consensus": consensus, "curve": curve}
        paths |= {"scorecard": scorecard, "card": card}
        snapshot, analyst = self.workspace.snapshot(), self.workspace.analyst
        write_exports(snapshot, analyst, paths, every_query, dialect)

    # How the work is going

    def summary(self) -> Summary:
        return summarise(self.workspace.snapshot(), self.invitations.people())

    def insights(self) -> Insights:
        """Scores, their curve, advice on stopping, the audit and the weights. Slow, but cached."""
        return self.workspace.analyst.insights(self.workspace.snapshot())

    def selection_rates(
        self, *, annotator: str | None = None, top: int | None = None
    ) -> pl.DataFrame:
        """A line for each protected group: how often the model, or a person, selects it.

        With `top`, the model selects so many rows, as a shortlist would.
        """
        snapshot = self.workspace.snapshot()
        impact, person = impact_of(snapshot, snapshot.fitted(), top), None
        if annotator is not None:
            people = {str(record.annotator) for record in snapshot.history.opinions()}
            if (person := snapshot.history.people.spelling(annotator)) not in people:
                raise unknown_name("annotator", annotator, sorted(people))
        return impact.to_polars(person)

    def curve(self) -> pl.DataFrame:
        """The held-out scores as the answers came in, beside those of the rivals."""
        return curve_table(self.insights())

    def audit(self) -> Audit:
        """Which attributes each person relies on, judged from what they were shown."""
        return Auditor().audit(self.workspace.snapshot())

    def answers(self, *, limit: int | None = None, offset: int = 0) -> list[Answer]:
        """Everyone's answers, the latest first."""
        snapshot = self.workspace.snapshot()
        return latest(snapshot.history.opinions(), snapshot.setup, limit, offset)

    def notes(self, *, limit: int | None = None, offset: int = 0) -> list[Answer]:
        """The queries that have a note, answered or not, the latest first."""
        snapshot = self.workspace.snapshot()
        return latest(noted(snapshot.history), snapshot.setup, limit, offset)

    def review(
        self,
        queue: Queue = "disputed",
        *,
        limit: int | None = None,
        offset: int = 0,
        reasons: bool = True,
    ) -> Review:
        """Rows on which people differ, or whose answer the model doubts, or that have a ruling.

        A ruling moves its row from the first two queues to the last. A disputed row whose outcome
        is known is `"settled"`. Without `reasons`, only the doubted queue needs a model.
        """
        snapshot, analyst = self.workspace.snapshot(), self.workspace.analyst
        return review(snapshot, analyst, queue, limit, offset, reasons)

    def rule(self, row: int, label: object | None) -> ReviewRow:
        """Settle a row: the model learns `label` in place of its answers. None withdraws that."""
        with self.workspace.writing() as (journal, setup):
            row = checked_row(row, len(setup.table))
            set_ruling(journal, row, label)
            return describe_row(row, setup, journal.history)
