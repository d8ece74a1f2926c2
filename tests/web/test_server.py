import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from cuedrop import CuedropError, Project
from cuedrop.web import Server
from tests.web.driving import all_saved, exported, press, visit


def test_after_ctrl_c_closing_still_waits_for_the_requests_under_way(tmp_path, monkeypatch):
    project = Project.create(tmp_path / "p.cuedrop", {"x": [3, 1, 4, 1, 5]}, ["a", "b"])
    summary, finished = project.summary(), threading.Event()

    def interrupted_summary():
        time.sleep(0.1)
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.4)
        finished.set()
        return summary

    monkeypatch.setattr(project, "summary", interrupted_summary)
    headers = {"Authorization": f"Bearer {project.owner_token()}"}
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with project, ThreadPoolExecutor() as pool, Server(port=0) as server:
        server.start(project)
        address = f"{server.address}/api/owner/summary"
        reply = pool.submit(httpx.get, address, headers=headers, trust_env=False, timeout=30)
        with pytest.raises(KeyboardInterrupt):
            server.wait()
        signal.signal(signal.SIGINT, previous)
        server.close()
        assert finished.is_set()
        assert reply.result().status_code == 200


def test_a_request_that_outlasts_the_closing_leaves_no_traceback(tmp_path, monkeypatch, caplog):
    project = Project.create(tmp_path / "p.cuedrop", {"x": [3, 1, 4, 1, 5]}, ["a", "b"])
    begun, closed = threading.Event(), threading.Event()
    monkeypatch.setattr(project, "summary", lambda: (begun.set(), closed.wait(30)))
    monkeypatch.setattr("cuedrop.web.server._SECONDS_TO_FINISH", 0.1)
    headers = {"Authorization": f"Bearer {project.owner_token()}"}
    with project, ThreadPoolExecutor() as pool, Server(port=0) as server:
        server.start(project)
        address = f"{server.address}/api/owner/summary"
        pool.submit(httpx.get, address, headers=headers, trust_env=False, timeout=30)
        assert begun.wait(30)
        server.close()
        closed.set()
    assert "Cancel 1 running task" in caplog.text
    assert "Traceback" not in caplog.text


@pytest.fixture
def any_first_port(monkeypatch):
    monkeypatch.setattr("cuedrop.web.server.FIRST_PORT", 0)


@pytest.mark.usefixtures("any_first_port")
def test_a_project_resumes_on_its_last_port_where_work_waits(serve, page):
    served = serve()
    visit(page, served.link("Ann"))
    served.server.close()
    press(page, "2")
    with Server() as resumed:
        resumed.start(served.project)
        assert resumed.address == served.server.address
        all_saved(page)
    assert exported(served, "label") == [("decline",)]


@pytest.mark.usefixtures("any_first_port")
def test_behind_a_proxy_the_last_port_is_kept_too_and_a_move_is_explained(serve):
    url = "https://label.example.org"
    served = serve(network={"url": url})
    refusal = rf"Port {served.server.site.port} is in use.*answers that wait.*--port"
    with Server(url=url) as second, pytest.raises(CuedropError, match=refusal):
        second.start(served.project)
    with Server(port=0) as moved, pytest.warns(UserWarning, match=f"served at {url} again"):
        moved.start(served.project)
