"""The page behind a real nginx with TLS, set up as docs/server.md says."""

import re
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from cuedrop.web import Server
from cuedrop.web.routes.owner.uploads import MAX_UPLOAD_BYTES
from tests.programs import installed
from tests.web.driving import all_saved, exported, press, visit

MANUAL = Path(__file__).parents[2] / "docs" / "server.md"
SITE = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, public_port, port):
    program = installed("nginx")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=t"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    site = SITE.replace("8710", str(port)).replace("listen 443", f"listen 127.0.0.1:{public_port}")
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {paths} {site} }}"
    )
    with subprocess.Popen(
        [program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    ) as process:
        try:
            while not is_listening(public_port):
                assert process.poll() is None, (folder / "error.log").read_text()
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def test_an_answer_given_while_the_server_is_down_goes_in_after_a_restart(
    serve, new_page, tmp_path
):
    public_port = free_port()
    url = f"https://127.0.0.1:{public_port}"
    served = serve(network={"url": url})
    port = served.server.site.port
    with nginx(tmp_path, public_port, port):
        page = visit(new_page(ignore_https_errors=True), served.link("Ann"))
        assert page.url == f"{url}/"
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
        press(page, "1")
        served.server.close()
        press(page, "2")
        expect(page.get_by_role("alert")).to_contain_text("502")
        with Server(port=port, url=url) as restarted:
            restarted.start(served.project)
            all_saved(page)
    assert exported(served, "label") == [("approve",), ("decline",)]


def test_an_upload_of_several_megabytes_gets_through(serve, tmp_path):
    public_port = free_port()
    served = serve(network={"url": f"https://127.0.0.1:{public_port}"})
    lines = (f"{n},{n + 1},{n + 2},{n + 3},own,{'x' * 100_000}\n" for n in range(30))
    file = "income,debt,savings,score,home,remark\n" + "".join(lines)
    with nginx(tmp_path, public_port, served.server.site.port):
        trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
        trust.check_hostname = False
        reply = served.client("owner", verify=trust).post(
            "/api/owner/columns?name=a.csv", content=file
        )
    assert reply.status_code == 200, reply.text
    assert "remark" in reply.text


def test_the_proxy_takes_what_the_server_takes_and_waits_for_it():
    mebibytes = int(re.search(r"client_max_body_size (\d+)m;", SITE)[1])
    assert MAX_UPLOAD_BYTES <= mebibytes * 2**20 < 1.1 * MAX_UPLOAD_BYTES
    assert re.search(r"proxy_read_timeout \d+h;", SITE)
