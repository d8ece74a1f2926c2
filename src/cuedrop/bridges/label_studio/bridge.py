"""Keeping a few rows queued in Label Studio, and taking its answers into a project.

The bridge stores nothing of its own. Each round compares the project's log with the server's
tasks and mends the difference, so a round that is cut short anywhere can simply be run again.
"""

import logging
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from cuedrop.bridges.label_studio import formats
from cuedrop.bridges.label_studio.api import Api, Json, OutageError, ShrankError
from cuedrop.bridges.label_studio.mirror import Mirror
from cuedrop.errors import CuedropError
from cuedrop.projects import Project, Reply
from cuedrop.projects.exchange.shared_queue import SharedQueue

_TEAM = "Label Studio"
_SWEEP_SECONDS = 60.0
_LONGEST_WAIT = 60.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Standing:
    """Where labelling stands after a round. With nothing queued, the work is done."""

    url: str
    answers: int
    queued: int


class LabelStudioBridge:
    """Drives the server at `url`, signing in with a personal access token."""

    def __init__(self, project: Project, url: str, token: str, *, queue: int = 8) -> None:
        if queue < 1:
            raise CuedropError(f"The queue must hold at least 1 row, not {queue}.")
        self._project = project
        self._queue = SharedQueue(project.workspace, _TEAM)
        self._size = queue
        self._api = Api(url, token)
        self._number = 0
        self._mirror = Mirror()
        self._series = ""
        self._waiting: list[str] = []
        self._emails: dict[int, str] = {}
        self._warned: set[int] = set()

    def close(self) -> None:
        self._api.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def sync(self) -> Standing:
        """Run one round over every task, which also brings in changes to earlier answers."""
        self._number = self._find_project()
        tasks = [task for page in self._api.task_pages(self._number) for task in page]
        self._mirror.keep_only(task["id"] for task in tasks)
        self._take_in(tasks)
        # A series lasts while any of its tasks does. So emptying the project, deleting it or
        # moving to another server withdraws nothing, and deleting some of the tasks does.
        series = {formats.series_of(task) for task in tasks} - {""}
        self._series = max(series, default=secrets.token_hex(4))
        if count := self._queue.withdraw(series, self._mirror.tickets):
            _log.warning("Answers withdrawn, since their tasks were deleted: %d.", count)
        return self._refill()

    def watch(self, *, interval: float = 2.0) -> Iterator[Standing]:
        """Run rounds until the work is done. After the first, outages are waited out."""
        standing = self.sync()
        yield standing
        sweep, failures = self._sweep(), 0
        while standing.queued:
            time.sleep(min(interval * 2 ** min(failures, 10), max(interval, _LONGEST_WAIT)))
            try:
                # After a failure, only the whole list tells which tasks arrived.
                if failures or not (latest := self._poll()).queued or not next(sweep, False):
                    latest, sweep = self.sync(), self._sweep()
            except OutageError as error:
                if not failures:
                    _log.warning("%s Nothing is lost; trying again until it is back.", error)
                failures += 1
                continue
            if failures:
                _log.warning("Label Studio is back.")
            standing, failures = latest, 0
            yield standing

    def _poll(self) -> Standing:
        """A quick round, over the queued tasks alone."""
        numbers = [task["id"] for ticket in self._waiting for task in self._mirror[ticket]]
        tasks = [task for number in numbers if (task := self._api.task(number)) is not None]
        if len(tasks) < len(numbers):
            return self.sync()
        self._take_in(tasks)
        return self._refill()

    def _sweep(self) -> Iterator[bool]:
        """Look for changes to earlier answers, one page a step, so that no refill waits for long.

        It ends when tasks have been deleted, which calls for a round over all of them.
        """
        with suppress(ShrankError):
            while True:
                due = time.monotonic() + _SWEEP_SECONDS
                while time.monotonic() < due:
                    yield True
                if self._find_project() != self._number:
                    return
                unseen = set(self._mirror.numbers)
                for page in self._api.task_pages(self._number):
                    self._take_in(page)
                    unseen -= {task["id"] for task in page}
                    yield True
                if not unseen.isdisjoint(self._mirror.numbers):
                    return

    def _take_in(self, tasks: Iterable[Json]) -> None:
        tickets = {self._mirror.put(task) for task in tasks}
        self._queue.settle({ticket: self._replies(ticket) for ticket in tickets})

    def _refill(self) -> Standing:
        # A task that someone opened and left is locked for a day, and the API does not show it.
        # So old tasks do not count as queued, and when no new row may follow they are sent afresh.
        patience = self._project.settings.abandon_after
        waiting = self._queue.fill(self._size)
        old = [ticket for ticket in waiting if self._mirror.age(ticket) > patience]
        if old:
            wanted = self._size + min(len(old), self._size)
            waiting = self._queue.fill(wanted)
            if len(waiting) < wanted:
                self._remove_unanswered(old)
        self._remove_unanswered(self._queue.called_off())
        self._waiting = list(waiting)
        if unsent := [ticket for ticket in waiting if not self._mirror[ticket]]:
            guide = self._project.settings.guide
            new = [formats.task_json(one, self._series, waiting[one], guide) for one in unsent]
            for task, number in zip(new, self._api.add_tasks(self._number, new), strict=True):
                self._mirror.put({**task, "id": number, "annotations": []})
        url = f"{self._api.url}/projects/{self._number}"
        return Standing(url, self._queue.count_answers(), len(waiting))

    def _remove_unanswered(self, tickets: Iterable[str]) -> None:
        for known in [task for ticket in tickets for task in self._mirror[ticket]]:
            # Looked at once more, since an answer would be deleted with its task.
            task = known if known["annotations"] else self._api.task(known["id"])
            if task is None or not task["annotations"]:
                self._api.delete_task(known["id"])
                self._mirror.forget(known["id"])
            elif task is not known:
                self._take_in([task])

    def _replies(self, ticket: str) -> list[Reply]:
        found = [(a, task) for task in self._mirror[ticket] for a in task["annotations"]]
        found.sort(key=lambda pair: (pair[0]["updated_at"], pair[0]["id"]))
        return [self._reply(annotation, formats.series_of(task)) for annotation, task in found]

    def _reply(self, annotation: Json, series: str) -> Reply:
        reply = formats.reply_of(annotation, series, self._name, self._project.settings.classes)
        choice = formats.choice_of(annotation)
        if choice and reply.label is None and annotation["id"] not in self._warned:
            self._warned.add(annotation["id"])
            _log.warning("%s chose %r, which is no class: it counts as a skip.", reply.name, choice)
        return reply

    def _name(self, user: int) -> str:
        if user not in self._emails:
            self._emails = {user: f"{_TEAM} user {user}"} | self._emails | self._api.emails()
        return self._emails[user]

    def _find_project(self) -> int:
        marker = f"({self._project.id})"
        marked = [
            remote
            for remote in self._api.projects()
            if marker in f"{remote['title']} {remote['description']}"
        ]
        if not marked:
            new = formats.project_json(self._project.path.stem, marker, self._project.settings)
            marked = [self._api.create_project(new)]
        remote = min(marked, key=lambda one: one["id"])
        if remote | formats.SKIPS_END_A_TASK != remote:
            self._api.change_project(remote["id"], formats.SKIPS_END_A_TASK)
            _log.warning("Set Label Studio to ignore skipped tasks, so that the budget holds.")
        return int(remote["id"])
