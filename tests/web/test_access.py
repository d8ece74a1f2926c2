import re
import shutil
import ssl
import subprocess

import pytest

from cuedrop import CuedropError
from cuedrop.web import Server
from cuedrop.web.addresses import Site


def routes(served):
    paths = served.client("owner").get("/api/openapi.json").json()["paths"]
    return [
        (method, path.replace("{file}", "labels.csv")) for path in paths for method in paths[path]
    ]


def test_every_route_needs_a_valid_token(serve):
    served = serve()
    stranger, revoked = served.client(), served.client("Ann")
    served.project.revoke("Ann")
    pages = [
        ("get", path) for path in ("/", "/dashboard", "/static/label/label.js", "/api/openapi.json")
    ]
    for method, path in [*routes(served), *pages, ("get", "/?token=guess")]:
        for client in (stranger, revoked):
            assert client.request(method, path).status_code == 401, path


def test_an_annotator_reaches_neither_the_owners_routes_nor_anothers_query(serve):
    served = serve()
    ann, bo = served.client("Ann"), served.client("Bo")
    owners = [route for route in routes(served) if "/owner/" in route[1]]
    assert len(owners) >= 6
    for method, path in [*owners, ("get", "/dashboard")]:
        assert ann.request(method, path, json={"name": "Eve"}).status_code == 403, path
    body = {"id": ann.post("/api/ask").json()["id"], "label": "approve", "note": "x"}
    for route in ("tell", "revise", "retract", "skip", "reveal", "note"):
        assert bo.post(f"/api/{route}", json=body).status_code == 404
    assert served.project.summary().answers == 0


def test_a_link_moves_its_token_into_a_cookie_and_leaves_no_trace(serve, tmp_path, caplog):
    caplog.set_level("DEBUG", "uvicorn")
    served = serve()
    token, browser = served.token("Ann"), served.client()
    reply = browser.get(served.server.link(token))
    assert (reply.status_code, reply.headers["location"]) == (303, "/")
    assert "HttpOnly" in reply.headers["set-cookie"]
    assert browser.get("/api/session").json()["progress"]["annotator"] == "Ann"
    assert not any(token.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert not [r for r in caplog.records if r.name.startswith("uvicorn") and token in r.message]


def test_other_sites_are_refused(serve):
    served = serve()
    browser = served.client()
    browser.get(served.link("Ann"))
    assert browser.post("/api/ask", headers={"Origin": served.server.address}).status_code == 200
    assert browser.post("/api/ask", headers={"Origin": "http://other.test"}).status_code == 403
    assert browser.post("/api/ask").status_code == 403
    assert browser.get("/api/session", headers={"Host": "other.test"}).status_code == 400


def test_every_reply_carries_a_strict_policy(serve):
    served = serve()
    for reply in (served.client("Ann").get("/"), served.client().get("/")):
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert not re.search(r"unsafe|\*", reply.headers["content-security-policy"])


def test_a_large_request_is_refused_with_or_without_a_length(serve):
    ann = serve().client("Ann")
    for content in (b" " * 140_000, iter([b" " * 70_000] * 2)):
        assert ann.post("/api/tell", content=content).status_code == 413


@pytest.mark.parametrize(
    ("site", "is_unprotected"),
    [
        (Site("127.0.0.1", 8710), False),
        (Site("0.0.0.0", 8710), True),
        (Site("0.0.0.0", 8710, tls=True), False),
        (Site("127.0.0.1", 8710, url="https://label.test"), False),
        (Site("127.0.0.1", 8710, url="http://label.test"), True),
    ],
)
def test_a_network_without_tls_is_noticed(site, is_unprotected):
    assert site.is_unprotected == is_unprotected


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_tls(serve, tmp_path):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=t"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    served = serve(network={"tls_cert": tmp_path / "cert.pem", "tls_key": tmp_path / "key.pem"})
    browser = served.client(verify=ssl.create_default_context(cafile=tmp_path / "cert.pem"))
    assert served.server.address.startswith("https://127.0.0.1:")
    assert "Secure" in browser.get(served.link("Ann")).headers["set-cookie"]
    with pytest.raises(CuedropError, match="must be a PEM certificate"):
        Server(port=0, tls_cert=tmp_path / "key.pem")


def test_a_port_in_use_is_explained():
    with Server(port=0) as first, pytest.raises(CuedropError, match=r"is in use.*--port"):
        Server(port=int(first.address.rpartition(":")[2]))


def test_an_owner_who_tries_an_invitation_keeps_the_dashboard_until_they_sign_out(serve):
    served = serve()
    browser = served.client(follow_redirects=True)
    for name in ("owner", "Ann", "Bo"):
        browser.get(served.link(name))
    assert browser.get("/api/session").json()["progress"]["annotator"] == "Bo"
    served.project.revoke("Bo")
    for path in ("/dashboard", "/api/owner/summary", "/static/shared/api.js", "/?as=owner"):
        assert browser.get(path).status_code == 200
    assert browser.post("/api/owner/invite", json={"name": "Cy"}).status_code == 403  # No Origin.
    browser.get(served.link("Ann"))
    browser.post("/api/forget-owner", headers={"Origin": served.server.address})
    refusal = browser.get("/dashboard")
    assert (refusal.status_code, "cuedrop label" in refusal.text) == (403, True)
    assert browser.get("/api/session", headers={"Cuedrop-Annotator": "owner"}).status_code == 401
