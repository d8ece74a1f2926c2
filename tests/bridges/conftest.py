"""A fake Label Studio on loopback, with the habits of Community 1.23 that matter to the bridge."""

import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import pytest

PAGE_LIMIT = 3  # Smaller than what the bridge asks for, as a server may be set up.


class FakeLabelStudio:
    token = "personal-token"

    def __init__(self):
        self.projects, self.tasks, self.requests = [], {}, []
        self.access_tokens, self.tokens_enabled = set(), True
        self.emails = {user: f"{user}@example.org" for user in (2, 3, 4)}
        self.locks = {}  # The user who has opened each task. The API never shows them.
        self.fault = lambda method, path: None  # "refuse", "drop the reply", or a redirect's target
        self._ids = count(1)

    def annotate(self, task, user, choice, note=None):
        """No choice is a skip. Nothing is checked or deduplicated."""
        result = [{"from_name": "label", "value": {"choices": [choice]}}] if choice else []
        if note:
            result.append({"from_name": "note", "value": {"text": [note]}})
        number = next(self._ids)
        annotation = {
            "id": number,
            "completed_by": user,
            "updated_by": user,
            "result": result,
            "was_cancelled": choice is None,
            "lead_time": 2.5,
            "updated_at": f"2024-03-01T08:00:00.{number:06}Z",
        }
        task["annotations"].append(annotation)
        self.locks.pop(task["id"], None)
        return annotation

    def edit(self, annotation, user, choice):
        annotation["result"][0]["value"]["choices"] = [choice]
        annotation["updated_by"] = user
        annotation["updated_at"] = f"2024-03-01T08:00:00.{next(self._ids):06}Z"

    def delete_account(self, user):
        del self.emails[user]
        for task in self.tasks.values():
            for annotation in task["annotations"]:
                for role in ("completed_by", "updated_by"):
                    annotation[role] = None if annotation[role] == user else annotation[role]

    def remove_member(self, user):
        self.emails[user] = "Deleted"

    def next_task(self, user):
        """Open a task as the labelling page does, which locks it."""
        skips_end = self.projects[-1]["skip_queue"] == "IGNORE_SKIPPED"
        for number, task in self.tasks.items():
            is_done = any(
                skips_end or not one["was_cancelled"] or one["completed_by"] == user
                for one in task["annotations"]
            )
            if not is_done and self.locks.setdefault(number, user) == user:
                return task
        return None

    def pass_minutes(self, minutes):
        for task in self.tasks.values():
            made = datetime.fromisoformat(task["created_at"])
            task["created_at"] = (made - timedelta(minutes=minutes)).isoformat()

    def open_tasks(self):
        return [task for task in self.tasks.values() if not task["annotations"]]

    def add_task(self, project, data):
        number = next(self._ids)
        task = {"id": number, "project": project, "data": data, "annotations": []}
        self.tasks[number] = task | {"created_at": datetime.now(UTC).isoformat()}
        return self.tasks[number]

    def respond(self, method, path, query, authorization, body):
        if path == "/api/token/refresh/":
            if body["refresh"] != self.token:
                return 401, {"detail": "Token is invalid"}
            self.access_tokens.add(access := f"access-{next(self._ids)}")
            return 200, {"access": access}
        is_known = authorization.removeprefix("Bearer ") in self.access_tokens
        if not (is_known and self.tokens_enabled):
            return 401, {"detail": "Authentication credentials were not provided."}
        match method, path.strip("/").split("/"):
            case "GET", ["api", "projects"]:
                return page(self.projects, "results", "count", query)
            case "POST", ["api", "projects"] if len(body["title"]) <= 50:
                self.projects.append(
                    {"skip_queue": "REQUEUE_FOR_OTHERS", **body, "id": next(self._ids)}
                )
                return 201, self.projects[-1]
            case "PATCH", ["api", "projects", number]:
                (project,) = [one for one in self.projects if one["id"] == int(number)]
                project.update(body)
                return 200, project
            case "POST", ["api", "projects", project, "import"]:
                tasks = [self.add_task(int(project), task["data"]) for task in body]
                return 201, {"task_ids": [task["id"] for task in tasks]}
            case "GET", ["api", "tasks"]:
                tasks = [t for t in self.tasks.values() if t["project"] == int(query["project"])]
                tasks = [included(task, query["include"].split(",")) for task in tasks]
                return page(tasks, "tasks", "total", query)
            case "GET", ["api", "tasks", number] if int(number) in self.tasks:
                task = self.tasks[int(number)]
                return 200, task | {"annotations": list(map(with_author, task["annotations"]))}
            case "DELETE", ["api", "tasks", number] if self.tasks.pop(int(number), None):
                return 204, None
            case "GET", ["api", "users"]:
                return 200, [{"id": user, "email": email} for user, email in self.emails.items()]
        return 404, {"detail": "Not found."}


def with_author(annotation):
    """A single task gives `completed_by` as an object, and a list gives a number."""
    author = annotation["completed_by"]
    return annotation | {"completed_by": author and {"id": author}}


def included(task, names):
    """The same names choose the fields of a task and those of its annotations."""
    annotations = [{k: one[k] for k in names if k in one} for one in task["annotations"]]
    return {k: annotations if k == "annotations" else task[k] for k in names if k in task}


def page(items, key, total, query):
    start = (int(query["page"]) - 1) * PAGE_LIMIT
    if start and start >= len(items):
        return 404, {"detail": "Invalid page."}
    return 200, {key: items[start : start + PAGE_LIMIT], total: len(items)}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        fake, url = self.server.fake, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        fake.requests.append((self.command, url.path))
        fault = fake.fault(self.command, url.path)
        if fault == "refuse":
            return self.send_error(503)
        if fault and fault.startswith("http"):
            self.send_response(307)
            self.send_header("Location", fault)
            return self.end_headers()
        query, authorization = dict(parse_qsl(url.query)), self.headers.get("Authorization", "")
        status, content = fake.respond(self.command, url.path, query, authorization, body)
        if fault != "drop the reply":
            self.send_response(status)
            self.end_headers()
            self.wfile.write(b"" if status == 204 else json.dumps(content).encode())
        return None

    do_GET = do_POST = do_PATCH = do_DELETE = serve  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def studio():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.fake = FakeLabelStudio()
        server.fake.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.fake
        server.shutdown()
