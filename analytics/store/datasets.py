"""Datasets of incidents. The table `incidents` of a dataset's item is what analyses query."""

from analytics.reading import Reading
from analytics.store.workspace import Item, Workspace


def add_export(workspace: Workspace, name: str, reading: Reading, filename: str) -> Item:
    item = workspace.save("dataset", name, {"incidents": reading.rows}, {"source": filename})
    workspace.log("Imported", f"{filename} into {name}")
    return item
