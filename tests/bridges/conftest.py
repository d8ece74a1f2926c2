"""A fake Label Studio on loopback, with the habits of Community 1.23 that matter to the bridge."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import pytest

PAGE_LIMIT = 3  # Smaller than what the bridge asks for, as a server may be set up.


class FakeLabelStudio:
    token = "personal-token"

    def __init__(self):
        self.projects, self.tasks, self.requests = [], {}, []
        self.access_tokens = set()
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
            "result": result,
            "was_cancelled": choice is None,
            "lead_time": 2.5,
            "updated_at": f"2024-03-01T08:00:00.{number:06}Z",
        }
        task["annotations"].append(annotation)
        return annotation

    def open_tasks(self):
        return [task for task in self.tasks.values() if not task["annotations"]]

    def add_task(self, project, data):
        number = next(self._ids)
        self.tasks[number] = {"id": number, "project": project, "data": data, "annotations": []}
        return self.tasks[number]

    def respond(self, method, path, query, authorization, body):
        if path == "/api/token/refresh/":
            if body["refresh"] != self.token:
                return 401, {"detail": "Token is invalid"}
            self.access_tokens.add(access := f"access-{next(self._ids)}")
            return 200, {"access": access}
        if authorization.removeprefix("Bearer ") not in self.access_tokens:
            return 401, {"detail": "Authentication credentials were not provided."}
        match method, path.strip("/").split("/"):
            case "GET", ["api", "projects"]:
                return page(self.projects, "results", "count", query)
            case "POST", ["api", "projects"] if len(body["title"]) <= 50:
                self.projects.append({**body, "id": next(self._ids)})
                return 201, self.projects[-1]
            case "POST", ["api", "projects", project, "import"]:
                tasks = [self.add_task(int(project), task["data"]) for task in body]
                return 201, {"task_ids": [task["id"] for task in tasks]}
            case "GET", ["api", "tasks"]:
                tasks = [t for t in self.tasks.values() if t["project"] == int(query["project"])]
                return page(tasks, "tasks", "total", query)
            case "GET", ["api", "tasks", number] if int(number) in self.tasks:
                return 200, self.tasks[int(number)]
            case "GET", ["api", "users"]:
                return 200, [{"id": user, "email": f"{user}@example.org"} for user in (2, 3)]
        return 404, {"detail": "Not found."}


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
            self.wfile.write(json.dumps(content).encode())
        return None

    do_GET = do_POST = serve  # noqa: N815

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
