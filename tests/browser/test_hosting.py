"""Local and hosted mode, the documented proxy, and sign-in, all on loopback."""

import http.client
import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from playwright.sync_api import expect

from analytics.paths import ROOT
from analytics.store import trash
from analytics.store.catalogue import Catalogue
from analytics.store.links import create_link
from analytics.store.workspaces import all_workspaces, create_workspace
from tests.data.exports import add, crimes
from tests.helpers import SAMPLE, need
from tests.live import free_port, listening, log_of, serving, settle, visit

KEY = "a-long-enough-operator-key"
WEBSOCKET = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
    "Sec-WebSocket-Version": "13",
}


def ask(port, path="/", method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_local_mode_answers_only_its_own_name_and_origin(data_dir):
    port = free_port()
    with serving(data_dir, port=port):
        page = ask(port)
        assert page.status == 200
        assert "HttpOnly" in page.getheader("Set-Cookie")
        assert re.findall(r"https?://[\w.]+", page.getheader("Content-Security-Policy")) == [
            "https://tile.openstreetmap.org"
        ]
        assert ask(port, Host="rebound.example").status == 403
        assert ask(port, **{"X-Forwarded-For": "203.0.113.9"}).status == 403
        assert ask(port, "/media/anything").status == ask(port, "/_stcore/metrics").status == 404
        assert ask(port, "/_stcore/stream", Origin=f"http://127.0.0.1:{port}", **WEBSOCKET).status == 101
        for origin in ("http://other.example", "http://localhost:1", "null"):
            assert ask(port, "/_stcore/stream", Origin=origin, **WEBSOCKET).status == 403


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "never starts open"),
        (["--public-url", "https://beatlens.example.org"], "never starts open"),
        (["--public-url", "https://beatlens.example.org", "--operator-key", "short"], "too short"),
        (
            ["--public-url", "https://beatlens.example.org", "--oidc-metadata-url", "https://id.example.org"],
            "--allow",
        ),
        (["--public-url", "https://example.org/beatlens", "--operator-key", KEY], "under a path"),
    ],
)
def test_hosted_mode_never_starts_open(beatlens, options, cause):
    done = beatlens("serve", *options)
    assert done.code == 2 and cause in done.err


def documented_nginx(folder, port, upstream):
    """The command that runs the block in docs/hosting.md, with only its names and ports changed."""
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]
    block = (
        block.replace("443", f"127.0.0.1:{port}")
        .replace("8501", str(upstream))
        .replace("/etc/ssl", str(folder))
    )
    certificate = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*certificate, "-keyout", "beatlens.key", "-out", "beatlens.crt"], cwd=folder, check=True)
    scratch = "".join(
        f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(
        f"{main} http {{ access_log {folder}/access.log; {scratch}\n{block} }}"
    )
    return [need(shutil.which("nginx"), "nginx on the PATH"), "-e", "stderr", "-c", folder / "nginx.conf"]


def test_behind_nginx_with_the_operators_key_and_a_large_upload(data_dir, tmp_path, new_tab):
    port, upstream = free_port(), free_port()
    url, nginx = f"https://localhost:{port}", documented_nginx(tmp_path, port, upstream)
    header, *rows = (SAMPLE / "open_series.csv").read_text().splitlines()
    with (tmp_path / "large.csv").open("w") as file:
        file.write(f"{header},narrative\n")
        file.writelines(f"{n}-{rows[n % len(rows)]},{'word ' * 2000}\n" for n in range(25_000))
    assert (tmp_path / "large.csv").stat().st_size > 250e6

    page = new_tab(ignore_https_errors=True)
    with (
        serving(data_dir, "--public-url", url, "--operator-key", KEY, port=upstream),
        listening(nginx, port, tmp_path / "nginx.log"),
    ):
        assert ask(upstream).status == 403
        assert ask(upstream, "/_stcore/upload_file/a/b", "PUT", Host=f"localhost:{port}").status == 404
        visit(page, f"{url}/data")
        expect(page.locator("input[type=file]")).to_have_count(0)
        for key in ("not-the-operator-key", KEY):
            assert not all_workspaces(Catalogue(data_dir))
            page.get_by_label("Name of your new workspace").fill("North")
            page.get_by_role("textbox", name="Operator's key").fill(key)
            page.get_by_role("button", name="Create workspace").click()
            expect(page.get_by_text("not the operator's key")).to_have_count(int(key != KEY))
            settle(page)
        page.locator("input[type=file]").first.set_input_files(tmp_path / "large.csv")
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("link", name="See the overview")).to_be_visible()

        (cookie,) = [cookie for cookie in page.context.cookies() if "beatlens" in cookie["name"]]
        assert cookie["secure"] and cookie["httpOnly"]
        token = create_link(all_workspaces(Catalogue(data_dir))[0], "Chief", "viewer", pages=["overview"])
        visit(viewer := new_tab(ignore_https_errors=True), f"{url}/s/{token}")
        expect(viewer.get_by_text("25,000 incidents").first).to_be_visible()
    (tmp_path / "large.csv").unlink()
    assert "/overview" in (tmp_path / "access.log").read_text()
    assert token not in (tmp_path / "access.log").read_text() + (tmp_path / "nginx.log").read_text()


ACCOUNTS = [
    ({"sub": "other", "email": "someone@notpolice.example", "email_verified": True}, "may not create"),
    ({"sub": "unverified", "email": "chief@police.example"}, "has not verified that address"),
    ({"sub": "nameless"}, "sent no email address"),
    ({"sub": "entra", "roles": ["Analyst"]}, None),
    ({"sub": "analyst", "email": "Analyst@police.example", "email_verified": True}, None),
]


def test_sign_in_admits_only_the_allow_list(data_dir, tmp_path, new_tab):
    provider = need(shutil.which("oidc-provider-mock"), "oidc-provider-mock on the PATH (see .ci/run)")
    port, provider_port = free_port(), free_port()
    options = {
        "--public-url": f"http://localhost:{port}",
        "--oidc-metadata-url": f"http://127.0.0.1:{provider_port}/.well-known/openid-configuration",
        "--oidc-client-id": "beatlens",
        "--oidc-client-secret": "secret",
        "--allow": "@police.example,roles=Analyst",
    }
    users = [f"--user-claims={json.dumps(claims)}" for claims, _ in ACCOUNTS]
    with (
        listening([provider, "--port", provider_port, *users], provider_port, tmp_path / "provider.log"),
        serving(data_dir, *(word for pair in options.items() for word in pair), port=port) as url,
    ):
        for claims, refusal in ACCOUNTS:
            page = new_tab()
            # The provider's own form names a stylesheet on the internet.
            page.route("https://**/*.css", lambda route: route.abort())
            visit(page, f"{url}/data")
            page.get_by_role("button", name="Sign in").click()
            page.locator("input[name=sub]").fill(claims["sub"])
            page.locator("input[name=sub]").press("Enter")
            page.wait_for_url(f"{url}/**")
            visit(page, f"{url}/data")
            expect(page.get_by_text("Signed in as")).to_contain_text(refusal or "")
            expect(page.get_by_role("button", name="Create workspace")).to_have_count(int(not refusal))
        page.get_by_label("Name of your new workspace").fill("North")
        page.get_by_role("button", name="Create workspace").evaluate("it => { it.click(); it.click() }")
        expect(page.locator("input[type=file]").first).to_be_attached()
    assert [workspace.name for workspace in all_workspaces(Catalogue(data_dir))] == ["North"]


def test_a_command_prints_a_link_that_works_on_the_hosted_server(workspace, data_dir, beatlens):
    port = free_port()
    with serving(data_dir, "--public-url", "https://beatlens.example", "--operator-key", KEY, port=port):
        assert ask(port, Host="beatlens.example").status == 200
        link = beatlens("workspaces", "test", "--json").json["workspaces"][0]["owner_link"]
        assert ask(port, link.removeprefix("https://beatlens.example"), Host="beatlens.example").status == 303


def test_an_upload_never_rests_on_disk(data_dir, tmp_path, new_tab, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    large = pd.read_csv(SAMPLE / "incidents.csv.gz").assign(note="Zqxmarker " * 10).to_csv().encode()
    assert len(large) > 2**22
    page = new_tab()
    with serving(data_dir) as url:
        visit(page, f"{url}/data")
        page.locator("input[type=file]").set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": large}
        )
        expect(page.get_by_role("button", name="Import", exact=True)).to_be_visible()
        files = [path for folder in (temporary, data_dir) for path in folder.rglob("*") if path.is_file()]
        assert not [path for path in files if b"Zqxmarker" in path.read_bytes()]
    assert f"SPOOLED {temporary}" not in log_of(data_dir).read_text()


def test_a_full_disk_and_a_deleted_dataset_get_an_answer_in_words(small_disk, tmp_path_factory, new_tab):
    workspace = create_workspace(Catalogue(small_disk / "data"), "Test")
    add(workspace, crimes(0, 300))
    (data_dir := tmp_path_factory.mktemp("linked") / "data").symlink_to(workspace.catalogue.folder)
    token = create_link(workspace, "Chief", "viewer", pages=["overview"])
    chief, deputy = new_tab(), new_tab()
    with serving(data_dir) as url:
        visit(chief, f"{url}/s/{token}")
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free))
        visit(chief, f"{url}/s/{token}")
        download = url + chief.get_by_role("link", name="CSV").get_attribute("href")
        assert b"Incidents" in chief.request.get(download).body()
        refused = deputy.request.get(f"{url}/s/{token}")
        assert refused.status == 503 and "Free some disk space" in refused.text()

        (small_disk / "filler").unlink()
        trash.discard(workspace, workspace.item("dataset"))
        gone = chief.request.get(download)
        assert gone.status == 400 and "has been deleted" in gone.text()
    assert "Missing from the workspace's log" in log_of(data_dir).read_text()
