"""Chooses the column for each role, from general words in its header together with its values."""

import re
from collections.abc import Callable, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from analytics.errors import Question
from analytics.reading.headers import says
from analytics.reading.numbers import share_numeric
from analytics.reading.options import ROLES
from analytics.reading.place_roles import guess_coordinates
from analytics.reading.places import point_pattern
from analytics.reading.table import Table
from analytics.reading.time_roles import guess_times, holds_dates

Columns = dict[str, list[str]]

_NUMBER = r"(no|nr|nbr|num|numb|number|numero|nummer)"
_KEY = rf"({_NUMBER}|id|key|ref|reference)"
_CASE = (
    r"(case|incide?nt|inci?|report|rpt|complaint|cmplnt|event|occurrence|crime|file|dr|cc|rd|dc|go"
    r"|caso|vorgang|bo)"
)
# Each role's patterns, best first.
_ID = (
    rf"^(case|report|complaint|cmplnt|incide?nt) ?{_NUMBER}$",
    rf"\b{_CASE} ?(unique |report )?{_KEY}\b|^{_KEY} ?(de |do |of )?{_CASE}$",
    r"^(case|incident|complaint|ccn|folio|expediente|aktenzeichen)$",
    rf"^(offen[cs]e|call|cad|cfs|service|unique|hecho|delito) ?{_KEY}$",
    rf"^(id|uid|uuid|ref|reference|number|no|identifier|record ?{_KEY})$",
)
_CRIME = (
    r"(offen[cs]e(?!r)|ofns|crime|\bcrm|delito|delikt|infraction|reato|misdrijf|straftat|natureza|conducta"
    r"|罪名|手口)"
)
_KIND = r"(type|categor|cat\b|group|class|tipo|grupo)"
_EVENT = r"(incident|event|call|case)"
_OFFENSE = (
    rf"^{_CRIME}s?$|^primary ?(type|offen[cs]e)",
    rf"^{_CRIME} ?(code )?({_KIND}|name)",
    rf"{_CRIME}.*(desc|name|text|literal)|desc.*{_CRIME}"
    rf"|(uc ?[r\d]|ibr).*(desc|literal|name|{_CRIME}|categor)",
    _CRIME,
    rf"^([a-z]+ )?categor(y|ia|ie)$|{_EVENT} ?{_KIND}|^{_KIND}( ?of ?{_EVENT})?$|^(nature|problem|charge|violat)",
    r"^(incident |charge |statute )?desc|general ?code|^text\b|^incident$|^ucr|^n?ibrs?",
)
_NOT_OFFENSE = (
    r"locat|\bloc\b|prem|weapon|victim|\bvic|susp|status|outcome|dispo|date|time|addr|against|attempt|atpt"
    r"|bias|hate|count\b|\bflag|zone|district|beat|\bzip|family|hour|\bday|month|year|\b(no|num|number)$"
    r"|^(offen[cs]e|crime) ?id$|\b(lon|lat|lng|x|y)\b|itude"
)
_AREA = (
    r"\bbeat|beat$",
    r"precinct|\bpct\b|district|\bdist\b|division|distrito|bezirk|\barea ?name|comuna|delegacia",
    r"^(\w+ |incident|police)?(area|zone|sector|zona|psa)( name| id| code)?$",
    r"neighbou?rhood|\bhood\b|barrio|bairro|colonia|quartier|stadtteil|ortsteil|wijk|buurt",
    r"\bboro|\bward\b|\blsoa|tract|alcaldia|municip|arrondissement|\blor\b|市区町村(?!コード)",
)
_NOT_AREA = (
    r"vot|council|school|congress|senat|transit|\bkm|\bsq|shape|rpt ?dist|reporting|housing|home|victim"
    r"|suspect|works|\bfire|sanit"
)
_ADDRESS = (
    r"addr|direccion|endereco|adres|indirizzo",
    r"block(?! ?group)|^location$|logradouro",
    r"^(\w+ ?)?street( ?name)?$|^calle$|strasse|^rue$|intersection|incident ?location|町丁目",
)
_WEIGHT = (
    r"^(count|weight|n|cantidad|anzahl|(incident|crime) ?count"
    r"|(total|number of|num|no of)? ?(incidents|crimes|offenses))$"
)


def guess_columns(table: Table) -> dict[str, str]:
    """Role to header, for the roles that the table seems to have. This guesses, and never asks."""
    return as_specs(table, _guess(table, {})[0])


def choose_columns(table: Table, chosen: Mapping[str, str]) -> Columns:
    """The user's columns, and a guess for each other role. Asks where the guess is not clearly right."""
    columns, doubts = _guess(table, {role: table.resolve(spec) for role, spec in chosen.items()})
    if doubts:
        raise Question(doubts[0], "--column")
    for role in ("x", "y", "weight"):
        if len(columns.get(role, [])) > 1:
            raise Question(f"The role {role} takes one column. Which is it?", "--column")
    return columns


def as_specs(table: Table, columns: Columns) -> dict[str, str]:
    def spec(headers: list[str]) -> str:
        joined = len(headers) > 1
        return "+".join(str(table.headers.index(h) + 1) if joined and "+" in h else h for h in headers)

    return {role: spec(columns[role]) for role in ROLES if role in columns}


def _guess(table: Table, chosen: Columns) -> tuple[Columns, list[str]]:
    columns: Columns = {}
    doubts = []
    if not {"start", "end"} <= chosen.keys() and chosen.get("start") != []:
        times, doubt = guess_times(table)
        if "start" in chosen:
            # The guessed end belongs to the guessed start, and to no other column.
            if times.get("start", [None])[0] not in chosen["start"]:
                times = {}
        elif doubt:
            doubts.append(doubt)
        columns |= times
    place, doubt = choose_coordinates(table, chosen)
    doubts += [doubt] if doubt else []
    columns |= chosen | place

    def texts(header: str) -> bool:
        return share_numeric(table.examples[header][:100]) < 0.5 and not point_pattern(table, header)

    def first(role: str, patterns: tuple[str, ...], fits: Callable[[str], bool]) -> None:
        taken = {header for headers in columns.values() for header in headers}
        free = [header for header in table.headers if header not in taken and table.examples[header]]
        found = (header for pattern in patterns for header in free if says(header, pattern) and fits(header))
        if role not in columns and (header := next(found, None)):
            columns[role] = [header]

    def offenses(header: str) -> bool:
        return not says(header, _NOT_OFFENSE) and not holds_dates(table, header)

    first("id", _ID, lambda header: _holds_ids(table, header))
    first("weight", (_WEIGHT,), lambda header: _holds_counts(table, header))
    first("offense", _OFFENSE, lambda header: offenses(header) and _holds_words(table.examples[header]))
    first("offense", _OFFENSE[:4], offenses)
    first("area", _AREA, lambda header: not says(header, _NOT_AREA) and _well_filled(table, header))
    first("address", _ADDRESS, lambda header: texts(header) and not says(header, "mail|home|type|desc"))
    return {role: headers for role, headers in columns.items() if headers}, doubts


def choose_coordinates(table: Table, chosen: Columns) -> tuple[Columns, str | None]:
    """The x and y columns, none if the geometry serves better, and a question if they are not clear."""
    x, y = chosen.get("x"), chosen.get("y")
    if x and y:
        return {"x": x, "y": y}, None
    if (one := x or y) and point_pattern(table, one[0]):
        return {"x": one, "y": one}, None
    if not one and (x == [] or y == []):
        return {"x": [], "y": []}, None
    if not one and table.geometry is not None and any(shape is not None for shape in table.geometry):
        return {}, None
    found, doubt = guess_coordinates(table)
    if one and (one not in (found.get("x"), found.get("y")) or [] in (x, y)):
        return {}, f"Only one coordinate column, '{one[0]}', is chosen. Which is the other?"
    if one:
        other = found["y"] if found["x"] == one else found["x"]
        return {"x": x or other, "y": y or other}, None
    return found, doubt


def _holds_ids(table: Table, header: str) -> bool:
    values = [value for value in table.examples[header] if re.search(r"\d", value)]
    if says(header, r"type|categor|class|desc") or not values:
        return False
    # "Offense ID" or "Crime No" can be the code of a kind of crime, which many rows share.
    if len(values) > 10 and len(set(values)) < (0.1 if says(header, _ID[0]) else 0.3) * len(values):
        return False
    return not (says(header, _ID[-1]) and _holds_row_numbers(table, header))


def _holds_row_numbers(table: Table, header: str) -> bool:
    values = table.examples[header]
    if not all(value.isascii() and value.isdigit() and len(value) < 9 for value in values):
        return False
    text = table.text(header).drop_null()
    numbers = pc.cast(text.filter(pc.ascii_is_decimal(text)), pa.float64())
    # They start at 0 or 1, though a filter may have taken the first few away.
    low, high = pc.min(numbers).as_py(), pc.max(numbers).as_py()
    return bool(low <= max(1, high / 100) and len(set(values)) == len(values))


def _holds_counts(table: Table, header: str) -> bool:
    values = table.examples[header]
    if not all(re.fullmatch(r"[-+−]?\d{1,6}([.,]0+|,\d{3})?", value) for value in values):
        return False
    # "Weight" can be pounds, and "N" a row number.
    ones = sum(bool(re.fullmatch(r"[-+−]?1([.,]0+)?", value)) for value in values)
    return 2 * ones > len(values) or not says(header, "^(weight|n)$")


def _holds_words(values: list[str]) -> bool:
    """Whether these are names, as opposed to codes such as 23F or flags such as Y."""
    return 2 * sum(bool(re.search(r"[^\W\d]{3}|[^\x00-\u2e7f]{2}", value)) for value in values) > len(values)


def _well_filled(table: Table, header: str) -> bool:
    values = table.examples[header]
    measured = any(re.fullmatch(r"\d+[.,]\d{3,}", value) for value in values)  # an area in acres, say
    return 4 * len(values) >= len(table.sample) and not measured
