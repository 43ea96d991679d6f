"""A dataset's rows, to take elsewhere."""

import pandas as pd

from analytics.core.sql import statement
from analytics.store.datasets.archive import NO_FIELDS
from analytics.store.datasets.columns import stored_slots
from analytics.store.datasets.dataset import Dataset
from analytics.store.datasets.tables import connected


def exported(dataset: Dataset) -> pd.DataFrame:
    """The standard columns, which import again to the same incidents, and then the exports' own."""
    files = dataset.item.files
    sources = {"stored": dataset.rows} | {
        name: files.get(name) or NO_FIELDS for name in ("fields", "inherited")
    }
    with connected(sources) as tables:
        tables.define("own", statement("datasets/own"))
        rows = tables.arrow("export").drop_columns("record").to_pandas(types_mapper=pd.ArrowDtype)
    fields = {slot: rows.pop(slot) for slot in stored_slots(dataset.columns)}
    precisions = set(rows.pop("precision").dropna())
    if "hour" in precisions and "minute" not in precisions:  # 14:00 would claim the minute
        for name in ("occurred_from", "occurred_to"):
            rows.insert(rows.columns.get_loc(name) + 1, f"{name}_hour", rows[name].str[11:13])
            rows[name] = rows[name].str[:10]
    own = {}
    for slot, column in dataset.columns.items():
        values = fields.get(slot, pd.Series(index=rows.index, dtype="str"))
        if column.header not in rows:
            own[column.header] = values
        elif not values.astype("string").equals(rows[column.header].astype("string")):
            own[f"{column.header} (original)"] = values
    return pd.concat([rows, pd.DataFrame(own, rows.index)], axis=1)
