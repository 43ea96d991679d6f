import os
import threading
import zipfile

import pandas as pd
import pytest

from analytics.store import links
from analytics.store.backup import back_up, restore
from analytics.store.catalogue import Catalogue
from analytics.store.workspaces import all_workspaces, create_workspace


def save(workspace, number):
    workspace.save("note", "a", {"rows": pd.DataFrame({"n": [number]})}, {"n": number})


def test_a_backup_restores_into_a_new_folder(workspace, beatlens, tmp_path):
    save(workspace, 7)
    token = links.create_link(workspace, "Chief", "editor")
    assert beatlens("backup", tmp_path / "b.zip", "--json").json == {"workspaces": 1}
    assert beatlens("restore", tmp_path / "b.zip", "--data-dir", tmp_path / "new").code == 0
    copy = links.redeem(Catalogue(tmp_path / "new"), token, "b").workspace
    assert pd.read_parquet(copy.item("note").files["rows"])["n"].item() == 7


def test_a_restore_replaces_only_when_told_and_revives_no_link(workspace, beatlens, tmp_path):
    save(workspace, 1)
    token = links.create_link(workspace, "Chief", "viewer")
    back_up(workspace.catalogue, tmp_path / "b.zip")
    save(workspace, 2)
    save(create_workspace(workspace.catalogue, "Later"), 3)
    links.revoke(workspace, links.links_of(workspace)[0])

    assert "--replace" in beatlens("restore", tmp_path / "b.zip").err
    assert workspace.item("note").meta == {"n": 2}
    assert beatlens("restore", tmp_path / "b.zip", "--replace").code == 0
    assert workspace.item("note").meta == {"n": 1}
    assert set(workspace.catalogue.folder.rglob("*.parquet")) == workspace.files()
    assert links.redeem(workspace.catalogue, token, "b") is None


def spoiled(archive, workspace_id, how):
    """A copy of a backup in which one workspace's files are changed or missing."""
    with zipfile.ZipFile(archive) as good, zipfile.ZipFile(archive.with_stem("bad"), "w") as bad:
        first = next(name for name in good.namelist() if workspace_id in name)
        for name in good.namelist():
            if name != first or how == "changed":
                bad.writestr(name, good.read(name) + b"!" * (name == first))
    return archive.with_stem("bad")


@pytest.mark.parametrize("how", ["changed", "missing"])
def test_damage_in_a_backup_costs_only_what_is_damaged(how, workspace, beatlens, tmp_path):
    save(workspace, 1)
    save(other := create_workspace(workspace.catalogue, "Other"), 5)
    back_up(workspace.catalogue, tmp_path / "good.zip")
    bad = spoiled(tmp_path / "good.zip", workspace.id, how)
    assert beatlens("restore", bad, "--data-dir", tmp_path / "new", "--json").json["damaged"] == [
        "the note “a” in Test"
    ]
    assert [
        bool(each.item("note").damaged_tables()) for each in all_workspaces(Catalogue(tmp_path / "new"))
    ] == [True, False]

    workspace.delete("note", "a")
    save(workspace, 2)
    save(other, 6)
    assert "kept as it was here: the note “a” in Test" in beatlens("restore", bad, "--replace").out
    assert [pd.read_parquet(each.item("note").files["rows"])["n"].item() for each in (workspace, other)] == [
        2,
        5,
    ]


def test_what_is_no_backup_changes_nothing(workspace, beatlens, tmp_path):
    save(workspace, 2)
    (tmp_path / "text.zip").write_text("hello")
    with zipfile.ZipFile(tmp_path / "empty.zip", "w") as empty:
        empty.writestr("catalogue.sqlite", b"")
    for name in ("text.zip", "empty.zip"):
        done = beatlens("restore", tmp_path / name, "--replace")
        assert done.code == 2 and "Nothing was changed" in done.err
    assert workspace.item("note").meta == {"n": 2}


def test_a_backup_is_flushed_before_it_takes_the_last_ones_name(workspace, tmp_path, monkeypatch):
    save(workspace, 1)
    (archive := tmp_path / "b.zip").write_text("last night's")
    flushed = {}
    monkeypatch.setattr(
        os, "fsync", lambda file: flushed.update({os.fstat(file).st_ino: archive.read_bytes()})
    )
    back_up(workspace.catalogue, archive)
    assert flushed[archive.stat().st_ino] == b"last night's"
    assert list(tmp_path.iterdir()) == [archive]


def test_backups_taken_during_writes_are_whole(workspace, tmp_path):
    save(workspace, 0)
    writer = threading.Thread(target=lambda: [save(workspace, number) for number in range(60)])
    writer.start()
    for attempt in range(5):
        back_up(workspace.catalogue, tmp_path / "b.zip")
        restore(tmp_path / str(attempt), tmp_path / "b.zip")
        item = all_workspaces(Catalogue(tmp_path / str(attempt)))[0].item("note")
        assert pd.read_parquet(item.files["rows"])["n"].item() == item.meta["n"]
    writer.join()
