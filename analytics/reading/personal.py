"""Columns that seem to be about people, so that a user can drop them before they are stored."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from analytics.reading.address_roles import STREET
from analytics.reading.date_columns import holds_dates
from analytics.reading.evidence import Column, columns_of
from analytics.reading.offense_roles import CRIME_WORDS
from analytics.reading.place_roles import AXIS
from analytics.reading.table import Table
from analytics.reading.time_roles import Dates

_PERSON = (
    r"victim|\bvict?\b|suspect|\bsusp\b|offender|arrestee|defendant|complainant|witness|caller|reporting ?party"
    r"|\brp\b|owner|driver|subject|person|officer|\bofc\b|detective|investigator|deputy|employee|juvenile|guardian"
)
_NAME = (
    r"\b(first|last|middle|given|family|full|maiden|nick|[fl]) ?name|surname|\balias|\baka\b|apellido"
    r"|(vor|nach)name"
)
_NOT_PERSON = (
    r"street|\bst\b|addr|road|area|beat|district|precinct|division|sector|zone|neighbo|hood|ward|boro|city"
    r"|town|count[yr]|state|offen[cs]e|crime|charge|prem|locat|place|business|school|park|station|agency"
    r"|unit|type|desc|categor|status|race|ethnic|relation|lsoa|bureau|weapon|\bmake|model"
)
_PLACED = rf"addr|business|landmark|(place|common|location|premises?|store|school) ?name|{AXIS}"
_WORD = r"[^\W\d_][^\W\d_'’.-]*(['’.-][^\W\d_]*)*"
_FULL_NAME, _SURNAME_FIRST = rf"^{_WORD}(,? {_WORD}){{1,3}}$", rf"^{_WORD}, ?{_WORD}( {_WORD})?$"
_GIVEN_NAME = (
    r"\b(james|john|robert|michael|william|david|richard|joseph|thomas|chris\w*|daniel|matthew|anthony|mark|paul|kevin"
    r"|brian|mary|patricia|jennifer|linda|elizabeth|barbara|susan|jessica|sarah?|karen|lisa|ashley|emily|ann[ae]?|jane"
    r"|jos[eé]|juan|carlos|luis|mar[ií]a|smith|johnson|williams|jones|brown|garcia|miller|davis|rodriguez|martinez)\b"
)
_PHONE = r"^(\+?1[-. ]?)?(\(\d{3}\) ?|\d{3}[-. ])\d{3}[-. ]\d{4}\b|^\+\d[\d ()-]{8,16}$"
_ID = r"\bssn\b|social ?sec|licen[cs]e|\b(dl|oln|sid|vin|dni|cpf)\b|passport|\bplate|\btag ?n|badge|cedula"


def personal_columns(table: Table) -> dict[str, str]:
    """Header to what the column looks like: names, birth dates, phone numbers and so on."""
    columns = columns_of(table)
    born = Dates(columns).long_before()
    kinds = {column.header: "birth dates" if column.header in born else _kind(column) for column in columns}
    return {header: kind for header, kind in kinds.items() if kind}


def identifies(header: str, values: Sequence[str]) -> bool:
    """Whether a stored column, of which these are the values, seems to name people or exact places."""
    table = Table(header, pa.table({header: pa.array(values, pa.string())}), np.arange(len(values)))
    placed = any(column.says(_PLACED) or column.share(STREET) > 0.3 for column in columns_of(table))
    return placed or bool(personal_columns(table))


def _kind(column: Column) -> str | None:
    def mostly(pattern: str) -> bool:
        # A sample can miss the few values of a sparse column, and then the header alone speaks.
        return not column.values or column.share(pattern) > 0.5

    if column.share(r"[\w.+-]@[\w-]+\.\w") > 0.2 or (column.says(r"e ?mail") and mostly("@")):
        return "email addresses"
    if column.says(r"\bdob\b|birth|nacim|nascim|geburt|naissance") and mostly(r"\d\d"):
        return "birth dates"
    if column.share(_PHONE) > 0.3 or (
        column.says(r"phone|\btel\b|telef|mobile|\bcell") and mostly(r"(\d\D*){7}")
    ):
        return "phone numbers"
    numbered = column.says(_ID) or (column.says(_PERSON) and column.says(r"\b(id|no|nbr|number)$"))
    if column.share(r"^\d{3}-\d\d-\d{4}$") > 0.3 or (numbered and mostly(r"\d.*\d.*\d")):
        return "ID numbers"
    if _is_narrative(column):
        return "narratives"
    return "names" if _are_names(column) else None


def _is_narrative(column: Column) -> bool:
    if column.says(r"narrat|synops|remarks|comment|\bnotes?\b|summary|statement|relato"):
        return not column.values or column.share(r"[^\W\d]\S* \S+ \S") > 0.2
    prose = (
        column.share(r"([^\W\d]{2}\S* +(\S+ +)?){8}") > 0.3 and column.share(STREET + r"|\(-?\d+\.\d") < 0.9
    )
    return prose and column.variety > 0.7 and not column.says("offen[cs]e|charge|statute|addr|locat")


def _are_names(column: Column) -> bool:
    if column.says(_NAME) and not column.says(r"street"):
        return not column.values or column.share(r"[^\W\d]") > 0.5
    if not column.values or column.says(_NOT_PERSON) or holds_dates(column.table, column.header):
        return False
    if column.share(STREET) > 0.3 or column.share(CRIME_WORDS) > 0.3:
        return False
    full, varied = column.share(_FULL_NAME) > 0.5, column.variety > 0.3
    if column.says(_PERSON):
        single = column.share(f"^{_WORD}$") > 0.5 and len(column.counts) > 12
        return column.says("name") or single or (full and (varied or len(column.counts) > 12))
    known = column.share(_GIVEN_NAME) > 0.1 or column.share(_SURNAME_FIRST) > 0.7
    return full and varied and (known or column.says(r"^(name|nombre|nom)$"))
