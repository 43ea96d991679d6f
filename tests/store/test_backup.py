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
    token = links.create_link(workspace, "Chief", "viewer")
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


@pytest.mark.parametrize("damage", ["changed", "missing", "not a zip"])
def test_a_damaged_backup_changes_nothing(damage, workspace, beatlens, tmp_path):
    save(workspace, 1)
    back_up(workspace.catalogue, tmp_path / "good.zip")
    with zipfile.ZipFile(tmp_path / "good.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        for name in good.namelist():
            if name.endswith(".sqlite") or damage == "changed":
                bad.writestr(name, good.read(name) + b"!" * name.endswith(".parquet"))
    if damage == "not a zip":
        (tmp_path / "bad.zip").write_text("hello")
    save(workspace, 2)
    done = beatlens("restore", tmp_path / "bad.zip", "--replace")
    assert done.code == 2 and "Nothing was changed" in done.err
    assert workspace.item("note").meta == {"n": 2}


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
