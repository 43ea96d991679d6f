import functools
import os
import re
import socket
import subprocess
import sys

import duckdb
import pytest

from analytics.core import cache, sql
from analytics.paths import ROOT
from analytics.store.links import owner_token, redeem
from tests.helpers import SAMPLE, text_of


def test_help_imports_no_numerical_library():
    script = "import sys; from analytics.cli import application; "
    script += "application('')(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.decode(
        errors="replace"
    )
    assert "forecast" in loaded
    assert not {"numpy", "pandas", "scipy", "duckdb", "pyarrow", "streamlit", "shapely"} & set(loaded.split())


def test_every_command_is_documented(beatlens):
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    commands = re.findall(r"^│ (\w+) ", beatlens("--help").out, re.M)
    assert len(commands) > 10
    assert [name for name in commands if f"`{name}" not in manual] == []


def test_a_busy_port_gets_a_message(beatlens):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        done = beatlens("--port", busy.getsockname()[1])
    assert done.code == 2 and "choose another --port" in done.err


def test_workspaces_issues_a_working_owner_link(beatlens, workspace):
    (listed,) = beatlens("workspaces", "test", "--json").json["workspaces"]
    link = redeem(
        workspace.catalogue, listed["owner_link"].removeprefix("http://localhost:8501/s/"), "browser"
    )
    assert (link.workspace, link.role) == (workspace, "owner")


@pytest.mark.parametrize("command", ["inspect", "forecast", "backtest", "profile"])
@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "table")]
)
def test_a_file_that_is_no_table_gets_a_message(beatlens, tmp_path, command, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    done = beatlens(
        command, tmp_path / "a.csv", *(["--out", tmp_path / "o.csv"] if command == "forecast" else [])
    )
    assert done.code == 2 and cause in done.err


def test_brief_writes_one_file_that_needs_no_network(beatlens, tmp_path):
    done = beatlens(
        "brief", SAMPLE / "incidents.csv.gz", "--offense", "burglary", "--out", tmp_path / "b.html"
    )
    assert done.code == 0
    html = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert "The week to Dec 14, 2025 had 21 incidents" in html
    assert (
        "Source:</b> incidents.csv.gz" in html and "Incidents per sq mi" in html and "Left out." not in html
    )
    assert "<script" not in html and set(re.findall(r'(?:src|href)="(\w+):', html)) == {"data"}


def test_listing_workspaces_changes_nothing(workspace, beatlens):
    token = owner_token(workspace)
    before = workspace.catalogue.file.read_bytes()
    assert beatlens("workspaces", "--json").json["workspaces"][0]["owner_link"] is None
    assert workspace.catalogue.file.read_bytes() == before and redeem(workspace.catalogue, token, "b")


@pytest.mark.parametrize("command", [["workspaces"], ["workspaces", "Unit"], ["backup", "b.zip"]])
def test_a_mistyped_data_folder_is_named_and_not_created(beatlens, tmp_path, command):
    done = beatlens(*command, "--data-dir", tmp_path / "typo")
    assert "--data-dir" in done.out + done.err and not (tmp_path / "typo").exists()


def test_running_out_of_memory_has_a_remedy(beatlens, open_page, monkeypatch, tmp_path):
    connect = duckdb.connect
    monkeypatch.setattr(duckdb, "connect", lambda config: connect(config=config | {"memory_limit": "100KB"}))
    monkeypatch.setattr(sql, "_kept_database", functools.cache(sql._database))
    cache.clear()
    done = beatlens("forecast", SAMPLE / "incidents.csv.gz", "--out", tmp_path / "boxes.csv")
    assert done.code == 2 and "ran out of memory. Choose fewer" in done.err
    app = open_page("overview")
    assert "ran out of memory. Choose fewer" in text_of(app) and not app.error


def test_wildcards_are_expanded_where_the_shell_leaves_them(beatlens, tmp_path):
    for year in (2019, 2020):
        (tmp_path / f"{year} [a].csv").write_text(
            f"agency,year,population,incidents,gun\nAsh,{year},9000,50,5\n"
        )
    assert beatlens("nibrs", tmp_path / "20*.csv", "--json").json["files"] == ["2019 [a].csv", "2020 [a].csv"]
    assert beatlens("nibrs", tmp_path / "2019 [a].csv", "--json").json["files"] == ["2019 [a].csv"]
    done = beatlens("forecast", SAMPLE / "incidents.csv.gz", "--factors", tmp_path / "bars*.csv")
    assert done.code == 2 and "There is no file" in done.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["travel", "run", "--help"], "--beta"), (["overview", SAMPLE / "incidents.csv.gz"], "*-26")],
    ids=["help", "answer"],
)
def test_a_cp1252_console_gets_what_it_can_show(arguments, said):
    command = [sys.executable, "-c", "from analytics.cli import main; main()", *arguments]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and said in done.stdout.decode("cp1252")
