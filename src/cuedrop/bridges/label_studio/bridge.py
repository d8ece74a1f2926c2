"""Keeping a few rows queued in Label Studio, and taking its answers into a project.

The bridge stores nothing of its own. Each round compares the project's log with the server's
tasks and mends the difference, so a round that is cut short anywhere can simply be run again.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from cuedrop.bridges.label_studio import formats
from cuedrop.bridges.label_studio.api import Api, Json, OutageError
from cuedrop.errors import CuedropError
from cuedrop.projects import Project, Reply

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
        self._queue = project.shared_queue(_TEAM)
        self._size = queue
        self._api = Api(url, token)
        self._number = 0
        self._tasks: defaultdict[str, set[int]] = defaultdict(set)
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
        tasks = list(self._api.tasks(self._number))
        self._tasks.clear()
        return self._round(tasks)

    def watch(self, *, interval: float = 2.0) -> Iterator[Standing]:
        """Run rounds until the work is done. After the first, outages are waited out."""
        standing = self.sync()
        yield standing
        swept, failures = time.monotonic(), 0
        while standing.queued:
            time.sleep(min(interval * 2 ** min(failures, 10), max(interval, _LONGEST_WAIT)))
            try:
                # After a failure, only the whole list tells which tasks arrived.
                sweep = failures or time.monotonic() - swept > _SWEEP_SECONDS
                if sweep or not (latest := self._poll()).queued:
                    latest, swept = self.sync(), time.monotonic()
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
        numbers = [number for ticket in self._waiting for number in self._tasks[ticket]]
        tasks = [task for number in numbers if (task := self._api.task(number)) is not None]
        return self._round(tasks) if len(tasks) == len(numbers) else self.sync()

    def _round(self, tasks: Iterable[Json]) -> Standing:
        annotations: defaultdict[str, list[Json]] = defaultdict(list)
        for task in tasks:
            ticket = formats.ticket_of(task)
            self._tasks[ticket].add(task["id"])
            annotations[ticket] += task["annotations"]
        self._queue.settle({ticket: self._replies(found) for ticket, found in annotations.items()})
        waiting = self._queue.fill(self._size)
        self._waiting = list(waiting)
        if unsent := [ticket for ticket in waiting if not self._tasks[ticket]]:
            guide = self._project.settings.guide
            new = [formats.task_json(ticket, waiting[ticket], guide) for ticket in unsent]
            for ticket, number in zip(unsent, self._api.add_tasks(self._number, new), strict=True):
                self._tasks[ticket].add(number)
        url = f"{self._api.url}/projects/{self._number}"
        return Standing(url, self._queue.count_answers(), len(waiting))

    def _replies(self, annotations: list[Json]) -> list[Reply]:
        """One a user, since the server keeps every copy of a resent one: their latest answer."""
        replies: dict[str, Reply] = {}
        for annotation in sorted(annotations, key=lambda a: (a["updated_at"], a["id"])):
            reply = self._reply(annotation)
            earlier = replies.get(reply.user, reply)
            if reply.label is not None or earlier.label is None:
                replies[reply.user] = replace(reply, note=reply.note or earlier.note)
        return list(replies.values())

    def _reply(self, annotation: Json) -> Reply:
        user = formats.user_of(annotation)
        if user not in self._emails:
            self._emails = {user: f"{_TEAM} user {user}"} | self._emails | self._api.emails()
        reply = formats.reply_of(annotation, self._emails[user], self._project.settings.classes)
        choice = formats.choice_of(annotation)
        if choice and reply.label is None and annotation["id"] not in self._warned:
            self._warned.add(annotation["id"])
            _log.warning("%s chose %r, which is no class: it counts as a skip.", reply.name, choice)
        return reply

    def _find_project(self) -> int:
        marker = f"({self._project.id})"
        marked = [
            remote["id"]
            for remote in self._api.projects()
            if marker in f"{remote['title']} {remote['description']}"
        ]
        if not marked:
            new = formats.project_json(self._project.path.stem, marker, self._project.settings)
            marked = [self._api.create_project(new)["id"]]
        return int(min(marked))
