"""Single incidents, in a table or a map's tips."""

import numpy as np
import pandas as pd


def incident_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of sql/incidents/latest.sql, without the columns that the data lacks."""
    start, end = (when(rows[key], rows["precision"]) for key in ("start", "end"))
    columns = {"Case": rows["id"], "From": start, "To": end}
    columns |= {name.title(): rows[name] for name in ("offense", "address", "area")}
    shown = pd.DataFrame(columns).dropna(axis=1, how="all")
    return shown if shown.shape[1] else rows[["lon", "lat"]]


def incident_tips(rows: pd.DataFrame) -> list[str]:
    parts = zip(
        rows["offense"], when(rows["start"], rows["precision"]), rows["address"], rows["id"], strict=True
    )
    return ["\n".join(part for part in row if pd.notna(part)) or "Incident" for row in parts]


def when(times: pd.Series, precisions: pd.Series) -> pd.Series:
    """No more exact than the file was."""
    moments = np.datetime_as_string(times.to_numpy("datetime64[us]", na_value=np.datetime64("NaT")), "m")
    lengths = ({"day": 10, "month": 7}.get(precision) for precision in precisions.tolist())
    texts = [
        None if text == "NaT" else text[:length].replace("T", " ")
        for text, length in zip(moments, lengths, strict=True)
    ]
    return pd.Series(texts, times.index, "string")
