"""Brings an earlier format up to the present one. It uses none of today's models, which will move on."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

Json = dict[str, Any]
_Settings = dict[str, list[str]]

_PERIODS = {"28-days": 28, "90-days": 90, "12-months": 365}
# Format 1's settings' keys, where only the key changes. The first pattern that matches applies.
_KEYS = {
    r"overview\.group": "overview.by",
    r"overview\.compare": "overview.compare_days",
    r"forecast\.first": "forecast.backtest.start",
    r"forecast\.(officers|minimum|cap|charted)": r"forecast.trend.\1",
    r"profile\.solved": "profile.use_solved",
    r"profile\.zones": "profile.over_zones",
    r"profile\.weight": "profile.jtc_weight",
    r"profile\.weights": "profile.pattern.weigh",
    r"jurisdictions\.incidents": "nibrs.min_incidents",
    r"jurisdictions\.(standard|paper)_population": r"nibrs.\1.min_population",
    r"jurisdictions\.(standard|paper)_(.*)": r"nibrs.\1.\2",
    r"jurisdictions\.(.*)": r"nibrs.\1",
}


def to_format_2(connection: sqlite3.Connection) -> None:
    _number_imports(connection)
    _give_layers_datasets(connection)
    _rename_findings_and_settings(connection)


def _number_imports(connection: sqlite3.Connection) -> None:
    """Format 1 kept no export apart, except that the version before the last import tells that one's rows."""
    rows = connection.execute(
        "SELECT rowid, meta, count(*) OVER (PARTITION BY workspace, kind, name) FROM items WHERE kind LIKE '%dataset'"
    )
    for row, text, versions in rows.fetchall():
        meta = json.loads(text)
        last = len(meta["imports"]) - 1
        for number, past in enumerate(meta["imports"]):
            merged = number < last or (last > 0 and versions == 1)
            past |= {"number": number, "merged": merged, "digest": "" if merged else past["digest"]}
        connection.execute("UPDATE items SET meta = ? WHERE rowid = ?", (json.dumps(meta), row))


def _give_layers_datasets(connection: sqlite3.Connection) -> None:
    """Every layer served every dataset."""
    connection.execute("ALTER TABLE items ADD COLUMN datasets TEXT NOT NULL DEFAULT '[]'")
    connection.execute(
        "UPDATE items SET datasets = (SELECT json_group_array(DISTINCT name) FROM items AS other "
        "WHERE other.workspace = items.workspace AND other.kind LIKE '%dataset') "
        "WHERE json_extract(files, '$.layer') IS NOT NULL"
    )


def _rename_findings_and_settings(connection: sqlite3.Connection) -> None:
    """Findings have ids, options are flat, the page `jurisdictions` is `nibrs`, and settings are options' names."""
    units = {
        id: json.loads(text).get("units")
        for id, text in connection.execute("SELECT id, preferences FROM workspaces")
    }
    items = "SELECT rowid, workspace, kind, meta FROM items WHERE kind = 'briefing' "
    items += "OR kind = 'draft' AND name LIKE '% settings'"
    for row, workspace, kind, text in connection.execute(items).fetchall():
        meta = (
            _briefing(json.loads(text))
            if kind == "briefing"
            else _settings(json.loads(text), units[workspace])
        )
        connection.execute("UPDATE items SET meta = ? WHERE rowid = ?", (json.dumps(meta), row))
    for id, workspace, pages, text in connection.execute(
        "SELECT id, workspace, pages, view FROM links"
    ).fetchall():
        old = json.loads(text)
        # Its comparison showed every model unless some were chosen.
        pinned = {"forecast.methods": [""]} if "forecast" in json.loads(pages) else {}
        # Its jurisdictions opened on the index, clustered by the merger, unless told otherwise.
        if "jurisdictions" in json.loads(pages):
            pinned |= {"jurisdictions.part": ["index"], "jurisdictions.method": ["merger"]}
        view = {"page": _page(old["page"]), "settings": _settings(pinned | old["settings"], units[workspace])}
        connection.execute(
            "UPDATE links SET pages = ?, view = ? WHERE id = ?",
            (json.dumps([*map(_page, json.loads(pages))]), json.dumps(view), id),
        )


# By the format that each one starts from.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {1: to_format_2}


def _page(name: str) -> str:
    return "nibrs" if name == "jurisdictions" else name


def _briefing(stored: Json) -> Json:
    """It may hold a finding twice, and then keeps both notes."""
    entries: dict[str, Json] = {}
    for old in stored["entries"]:
        feature, _module, name = old["analysis"].split(".")
        finding = f"{_page(feature)}.{name}"
        entry = {
            "finding": finding,
            "filter": _filter(finding, old),
            "options": _options(finding, old["options"]),
        }
        kept = entries.setdefault(json.dumps(entry), entry | {"note": ""})
        kept["note"] = " ".join(dict.fromkeys(filter(None, [kept["note"], old["note"]])))
    return stored | {"entries": list(entries.values())}


def _filter(finding: str, entry: Json) -> Json:
    filter = dict(entry["filter"])
    recent = entry["options"].get("recent_days", 7) if finding == "overview.recent" else None
    dates = _dates(filter.pop("period", "all"), filter.get("first"), filter.get("last"), recent)
    return filter | dict(zip(("first", "last", "last_days"), dates, strict=True))


def _dates(period: str, first: Any, last: Any, recent: int | None) -> tuple[Any, Any, int | None]:
    """A period is a number of last days. The list of `recent` incidents had its own, which is now the filter's."""
    days = _PERIODS.get(period)
    if period != "custom":
        first = last = None
    if recent is None or (recent == 7 and not days and not first):
        return first, last, days
    with suppress(TypeError, ValueError):  # no last day, or a mistyped one that was never used
        return max(str(date.fromisoformat(last) - timedelta(recent - 1)), first or ""), last, None
    return first, None, min(recent, days or recent)


def _options(finding: str, old: Json) -> Json:
    renamed = {"group": "by", "shift_days": "compare_days"} | (
        {"weights": "weigh"} if finding == "profile.pattern" else {}
    )
    options = {renamed.get(name, name): value for name, value in _flat(old) if name != "recent_days"}
    if finding == "forecast.model_comparison":
        del options["method"]
        options["methods"] = options["methods"] or ["all"]
    if options.get("method") == "merger":
        options["clusters"] = None
    return options


def _flat(options: Json) -> Iterator[tuple[str, Any]]:
    for name, value in options.items():
        yield from _flat(value) if name in ("settings", "forecast", "profile") else [(name, value)]


def _settings(old: _Settings, units: str | None) -> _Settings:
    """A length was kept in the unit that its page showed, and is now in meters."""
    meters = 1000 if units == "kilometers" else 1609.344
    period, first, last, part, recent = (
        "".join(old.get(key, ())[:1]) for key in ("period", "from", "to", "overview.part", "overview.recent")
    )
    listed = (int(recent) if recent.isdecimal() and int(recent) else 7) if part == "recent" else None
    dates = zip(("from", "to", "last-days"), _dates(period, first, last, listed), strict=True)
    new: _Settings = {key: [str(value)] for key, value in dates if value}
    for key, values in old.items():
        if found := re.fullmatch(r"(forecast\..*)_(m|ft)", key):
            if (found[2] == "m") != (units == "kilometers"):
                continue
            key, values = f"{found[1]}_m", _scaled(values, 1 if found[2] == "m" else 0.3048)
        if key in ("period", "from", "to", "overview.recent"):
            continue
        if key in ("profile.bandwidth", "profile.buffer"):
            new[f"{key}_m"] = _scaled(values, meters)
        elif key == "profile.area":
            new["profile.pattern.area_m2"] = _scaled(values, meters**2)
        elif key == "forecast.methods":
            new["forecast.backtest.methods"] = values if any(values) else ["all"]
        elif key == "forecast.per":
            new["forecast.trend.grid"] = [str(values == ["grid"])]
        elif key == "forecast.kernel":
            new["forecast.kde.kernel"] = [value.lower() for value in values]
        elif key == "forecast.trend.method" and values == ["best"]:
            new[key] = [""]
        else:
            renames = (
                found.expand(name) for pattern, name in _KEYS.items() if (found := re.fullmatch(pattern, key))
            )
            new[next(renames, key)] = values
    return new


def _scaled(texts: list[str], factor: float) -> list[str]:
    try:
        return [repr(round(float(text) * factor, 6)) for text in texts]
    except ValueError:  # from a mistyped address, and never used
        return [""]
