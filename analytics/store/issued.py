"""Briefings as they were sent. Late reports change the figures, so the files themselves are kept."""

from collections.abc import Mapping
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq

from analytics.core import words
from analytics.store.items import Item
from analytics.store.workspace import LONGEST_NAME, Workspace, free_name

KIND = "issued"


def issue(workspace: Workspace, briefing: str, files: Mapping[str, bytes]) -> Item:
    now = datetime.now()
    when = f", {words.day(now)}, {now:%H:%M}"
    table = pa.table({"name": list(files), "content": pa.array(files.values(), pa.large_binary())})
    with workspace.writing():
        name = free_name(briefing[: LONGEST_NAME - 30] + when, [item.name for item in workspace.items(KIND)])
        item = workspace.save(KIND, name, {"files": table}, {"by": workspace.actor, "names": list(files)})
    workspace.log("Issued", name)
    return item


def files_of(item: Item) -> dict[str, bytes]:
    return dict(zip(*pq.read_table(item.files["files"]).to_pydict().values(), strict=True))
