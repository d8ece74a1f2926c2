"""Run `cuedrop label-studio` against a real Label Studio server, with simulated annotators.

    python scripts/check_label_studio.py path/to/label-studio [--screenshot page.png]

Install Label Studio in an environment of its own. It listens on every interface and calls out
by default, so this script first moves itself into a network namespace that has only loopback.
That needs Linux, `unshare` and `ip`. A run outlasts an access token: allow ten minutes.
"""

import argparse
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from cuedrop import CuedropError, Project
from cuedrop.bridges import LabelStudioBridge

URL = "http://127.0.0.1:8080"
CLASSES = ['<b>R&D\'s "yes"</b>', "$no"]
TOKEN_SECONDS = 300
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


class User:
    """A simulated annotator with an account, who calls what Label Studio's own page calls."""

    def __init__(self, email: str) -> None:
        self.email = email
        self.given: dict[int, str] = {}  # By row.
        self.http = httpx.Client(base_url=URL, timeout=120)
        self.http.get("/user/signup/")
        form = {"email": email, "password": secrets.token_hex(8), "how_find_us": "Other"}
        csrf = {"csrfmiddlewaretoken": self.http.cookies["csrftoken"], "elaborate": "test"}
        self.http.post("/user/signup/", data=form | csrf)
        self.number = self.call("GET", "/api/current-user/whoami")["id"]

    def call(self, method: str, path: str, body: object = None) -> Any:
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        response = self.http.request(method, path, json=body, headers=headers)
        return None if response.status_code in (204, 404) else response.raise_for_status().json()

    def offered(self, project: int = 1) -> Any:
        """Open the next task, which locks it, or give None."""
        return self.call("GET", f"/api/projects/{project}/next")

    def next_task(self, project: int = 1) -> Any:
        return until(lambda: self.offered(project))

    def answer(self, task: Any, *, contrary: bool = False, annotation: int | None = None) -> int:
        fields = task["data"]["fields"]
        cue = next(fields[name] for name in ("income", "savings", "years") if name in fields)
        self.given[int(fields["ref"])] = label = CLASSES[(float(cue) > 50) == contrary]
        value = {"choices": [label.replace("$", "$\N{WORD JOINER}")]}
        result = [{"from_name": "label", "to_name": "row", "type": "choices", "value": value}]
        body = {"result": result, "lead_time": 1.5}
        if annotation is not None:
            return int(self.call("PATCH", f"/api/annotations/{annotation}/", body)["id"])
        return int(self.call("POST", f"/api/tasks/{task['id']}/annotations/", body)["id"])

    def skip(self, task: Any) -> None:
        body = {"result": [], "was_cancelled": True}
        self.call("POST", f"/api/tasks/{task['id']}/annotations/", body)


def until(found: Callable[[], Any], seconds: float = 600) -> Any:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if result := found():
                return result
        time.sleep(0.5)
    raise SystemExit(f"FAILED: nothing happened for {seconds} seconds.")


@contextmanager
def running(command: list[Any], variables: dict[str, str], log: Path) -> Iterator[Any]:
    """A process that ends, without warning, with the block."""
    with log.open("a") as out:
        process = subprocess.Popen(command, env=os.environ | variables, stdout=out, stderr=out)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def label_studio(program: str, folder: Path) -> Iterator[None]:
    command = [program, "start", "--no-browser", "--internal-host", "127.0.0.1"]
    variables = QUIET | {"LABEL_STUDIO_BASE_DATA_DIR": str(folder), "HOME": str(folder)}
    with running(command, variables, folder / "server.log"):
        until(lambda: httpx.get(f"{URL}/health").is_success)
        yield


def answer_in_a_browser(user: User, screenshot: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(180_000)
        cookies = user.http.cookies.items()
        page.context.add_cookies([{"name": n, "value": v, "url": URL} for n, v in cookies])
        with page.expect_response(lambda response: "next_task" in response.url) as served:
            page.goto(f"{URL}/projects/1/data?labeling=1")
        page.get_by_text("no decision about anyone").wait_for()
        page.keyboard.press("Escape")  # closes the instructions
        page.get_by_text(CLASSES[1].replace("$", "$\N{WORD JOINER}")).click()
        page.screenshot(path=screenshot)
        with page.expect_response(lambda response: "/annotations" in response.url):
            page.get_by_role("button", name="submit").first.click()
        user.given[int(served.value.json()["data"]["fields"]["ref"])] = CLASSES[1]


def label(program: str, path: Path, screenshot: Path | None) -> tuple[list[User], int]:
    """Answer through a killed bridge, a killed server and an expired token."""
    with ExitStack() as server:
        server.enter_context(label_studio(program, path.parent))
        users = first, second = [User("first@example.org"), User("second@example.org")]
        print("Label Studio", first.call("GET", "/api/version/")["release"])
        token = {"LABEL_STUDIO_API_KEY": first.call("POST", "/api/token/", {})["token"]}
        bridge = [sys.executable, "-m", "cuedrop", "label-studio", path, "--url", URL]
        with running(bridge, token, path.parent / "bridge.log"):
            task = first.next_task()
            first.answer(task)
            first.answer(task)
            changed = second.answer(task)
            first.skip(first.next_task())
            if screenshot is not None:
                answer_in_a_browser(first, screenshot)
            for turn in range(20):
                users[turn % 2].answer(users[turn % 2].next_task())
        print("Killed the bridge after a repeated answer, a second opinion and a skip.")
        second.answer(task, contrary=True, annotation=changed)
        with running(bridge, token, path.parent / "bridge.log") as process:
            for turn in range(90):
                users[turn % 2].answer(users[turn % 2].next_task())
            expiry = time.monotonic() + TOKEN_SECONDS
            server.close()
            print("Killed the server, and started it again.")
            server.enter_context(label_studio(program, path.parent))
            time.sleep(max(0, expiry - time.monotonic()))
            print("Waited until the bridge's access token had expired.")
            while process.poll() is None:
                if task := first.offered():
                    first.answer(task)
                time.sleep(0.5)
        given = dict(first.given)
        check_habits(first, token["LABEL_STUDIO_API_KEY"], path.with_name("habits.cuedrop"))
        first.given = given  # The other project's answers are not this one's.
        return users, first.call("GET", "/api/projects/1/")["task_number"]


def new_project(path: Path, budget: int) -> Project:
    income, savings, years = np.random.default_rng(0).uniform(0, 100, (3, 1000)).round(1)
    table = {"ref": list(range(1000)), "income": income, "savings": savings, "years": years}
    return Project.create(path, table, CLASSES, id_column="ref", hiding="rotate", budget=budget)


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise SystemExit(f"FAILED: {what}: expected {wanted}, and found {found}.")
    print(f"Confirmed: {what}.")


def check_habits(owner: User, token: str, path: Path) -> None:
    """Edits, people who leave, deleted tasks, skips, locks and switched-off tokens."""
    ann, bob, *leavers = [User(f"{name}@example.org") for name in ("ann", "bob", *"cdef")]
    with new_project(path, budget=12) as project, LabelStudioBridge(project, URL, token) as bridge:

        def people() -> list[str]:
            bridge.sync()
            return project.labels()["annotator"].to_list()

        there = int(bridge.sync().url.rpartition("/")[2])
        annotation = ann.answer(edited := ann.next_task(there))
        bridge.sync()
        bob.answer(edited, contrary=True, annotation=annotation)
        expect("an edit is the editor's", people(), [bob.email])

        shared = ann.next_task(there)
        for user in (ann, *leavers):
            user.answer(shared)
            if user is ann:
                bridge.sync()
        for user in (bob, ann, *leavers[:2]):
            owner.call("DELETE", f"/api/users/{user.number}/")
        for user in leavers[2:]:
            owner.call("DELETE", f"/api/organizations/1/memberships/{user.number}/")
        expect("saved answers keep their names", people()[:2], [bob.email, ann.email])
        expect("those who left stay apart", len(set(people())), 6)

        owner.call("DELETE", f"/api/tasks/{shared['id']}/")
        expect("a deleted task takes its answers", people(), [bob.email])

        absent = User("absent@example.org")
        absent.skip(absent.next_task(there))
        absent.next_task(there)
        while bridge.sync() and (task := owner.offered(there)):
            owner.answer(task)
        expect("a skip goes to nobody else, and a lock holds the last task", len(people()), 11)
        project.configure(abandon_after=5)
        time.sleep(5)
        bridge.sync()
        owner.answer(owner.next_task(there))
        expect("a locked task is sent afresh", (len(people()), bridge.sync().queued), (12, 0))

        settings = {"api_tokens_enabled": False, "legacy_api_tokens_enabled": True}
        owner.call("POST", "/api/jwt/settings", settings)
        try:
            said = str(bridge.sync())
        except CuedropError as error:
            said = str(error)
        expect("switched-off tokens are explained", "API Tokens Settings" in said, True)


def check(program: str, folder: Path, screenshot: Path | None) -> bool:
    with new_project(folder / "loans.cuedrop", budget=130) as project:
        users, tasks = label(program, project.path, screenshot)
        given = [(user.email, row, answer) for user in users for row, answer in user.given.items()]
        saved = project.labels().select("annotator", "row", "label").rows()
        asked = project.labels(every_query=True)["asked_at"]
        rows = project.labels(every_query=True)["row"].n_unique()
    print(*(line for line in (folder / "bridge.log").open() if "queued" not in line), sep="")
    print(f"{len(given)} answers given, {len(saved)} saved; {tasks} tasks for {rows} rows.")
    return sorted(given) == sorted(saved) and rows <= tasks < len(asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the label-studio executable")
    parser.add_argument("--screenshot", type=Path, help="also answer once in Chromium")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not arguments.isolated:
        again = [sys.executable, "-u", *sys.argv, "--isolated"]
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", *again])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("There is an interface besides loopback, so the server is not started.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    os.environ["no_proxy"] = "*"
    folder = Path(tempfile.mkdtemp(prefix="label-studio-"))
    print(f"Logs are in {folder}")
    if not check(arguments.program, folder, arguments.screenshot):
        raise SystemExit("FAILED: the project differs from what was answered.")
    print("Every answer was saved exactly once.")


if __name__ == "__main__":
    main()
