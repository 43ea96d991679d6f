"""The evidence that columns name an area or make up an address."""

from collections.abc import Iterator, Sequence

import numpy as np

from analytics.core.arrays import Floats
from analytics.reading.evidence import ENOUGH, LIKELY, NUMBER, SURE, WORDS, Candidate, Column, determines
from analytics.reading.place_roles import AXIS
from analytics.reading.places import point_pattern

_AREA = (
    (
        r"vot|council|school|congress|senat|transit|\bkm|\bsq|shape|rpt ?(dist|area)|reporting|housing|home|victim"
        rf"|suspect|works|\bfire|sanit|officer|badge|\bunit|\bzip|postal|post ?code|\bcity|\bstate|{AXIS}",
        -2.0,
    ),
    (r"\bbeat|beat$", 0.9),
    (r"precinct|\bpct\b|district|\bdi?st\b|division|distrito|bezirk|\barea ?name|comuna|delegacia", 0.8),
    (r"^(\w+ |incident|police)?(area|zone|sector|zona|psa)( name| id| code)?$", 0.7),
    (r"neighbou?rhood|\bhood\b|barrio|bairro|colonia|quartier|stadtteil|ortsteil|wijk|buurt", 0.6),
    (r"\bboro|\bward\b|\blsoa|tract|alcaldia|municip|arrondissement|\blor\b|市区町村(?!コード)", 0.5),
)
# Any geography, whether or not it would be the first choice for the role.
AREA_HEADER = "|".join(
    [*(pattern for pattern, _ in _AREA[1:]), r"council|\bzip|post(al)? ?code|\barea|region"]
)
_ELSEWHERE = r"mail|home|resid|employ|victim|suspect|offender|arrestee|\burl|census|zip"
_SECOND = r"cross|intersecting|x ?street|street ?2|comment"
_ADDRESS = (
    (f"{_ELSEWHERE}|type", -2.0),
    (f"{_SECOND}|desc", -0.6),
    (r"addr|direccion|endereco|adres|indirizzo", 0.9),
    (r"block(?! ?group)|^location$|logradouro", 0.8),
    (r"street|^calle$|strasse|^rue$|intersection|incident ?location|町丁目", 0.7),
)
_TYPE = (
    r"(st|street|ave?|avenue|rd|road|dr|drive|blvd|bl|bv|boulevard|ln|lane|ct|court|pl|place|wa?y|pkwy?|pky"
    r"|parkway|hwy|highway|fwy|freeway|expy|cir|circle|terr?|terrace|trl|trail|loop|sq|plz|aly|cres|pike)"
)
STREET = (
    rf"\w\s+{_TYPE}\b\.?(\s+[nsew]{{1,2}})?\s*($|[,/&#(@]|and\b|at\b|apt)"
    r"|\bblock of\b|^(calle|rua|rue|avenida) |stra(ss|ß)e\b"
)
_HOUSE = r"\d[\dx]{0,5}[a-z]?(\.0)?(\s*-\s*\d*[09])?(\s+(block|blk)( of)?)?"
_NUMBERED = rf"^{_HOUSE}\s+\S"
_DIRECTION = r"^([nsew]|[ns][ew]|north|south|east|west)\.?$"
_HOUSE_HEADER = r"block(?! ?(group|id))|addr(?!.*id$)|house|\b(street|st|str) ?(no|nr|nbr|num)|hausn|^numero$"


def areas(columns: Sequence[Column], points: Floats) -> Iterator[Candidate]:
    """Few values, each compact on the map."""
    fitting = [
        column
        for column in columns
        # A number with decimals is an area in acres, say.
        if column.filled >= 0.25 and not column.share(r"^\d+[.,]\d{3,}$") and column.share(STREET) < 0.5
    ]
    headed = [column for column in fitting if column.hint(_AREA) > 0]
    few = [c for c in fitting if c.enough and len(c.counts) > 1 and c.variety <= 0.35 and c.hint(_AREA) > -1]
    compact = {column: _is_compact(column.cells, points) for column in {*headed, *few}}
    parents = [column for column in few if compact[column] or (compact[column] is None and column in headed)]
    parents.sort(key=lambda column: (column not in headed, len(column.counts)))
    for column in fitting:
        score = LIKELY + column.hint(_AREA) - 0.3 * (column.filled < 0.5)
        if column not in headed:
            if column in few:
                yield Candidate("area", [column.header], score + 0.81 * bool(compact[column]))
        elif parent := next((each for each in parents if _divides(column, each, compact[each])), None):
            yield Candidate("area", [parent.header, column.header], score + 0.95)
        else:
            yield Candidate("area", [column.header], max(score + 0.8 * (compact[column] is not False), SURE))


def _is_compact(labels: Sequence[object], points: Floats) -> bool | None:
    """Whether points with one label lie much closer together than all do. None if too few tell."""
    # Each point counts once, since the rows of one case share their place and much else.
    known = {(x, y): label for (x, y), label in zip(points.tolist(), labels, strict=True) if label and x == x}
    names, group = np.unique(np.array(list(map(str, known.values()))), return_inverse=True)
    if len(known) - len(names) < ENOUGH or len(names) < 2:
        return None
    ranks = np.array(list(known)).argsort(axis=0).argsort(axis=0)  # so that a stray point weighs little
    centers = np.column_stack([np.bincount(group, axis) / np.bincount(group) for axis in ranks.T])
    within = ((ranks - centers[group]) ** 2).sum() / (len(known) - len(names))
    return bool(within < 0.7 * ranks.var(axis=0).sum())


def _divides(child: Column, parent: Column, parent_is_compact: bool | None) -> bool:
    """Whether the child's short names start afresh in each parent, as district 1 of sectors A, B and C."""
    if child is parent or not child.enough or child.variety > 0.25 or child.share(r"^\w\w?$") < 0.9:
        return False
    chance = determines([0] * len(parent.cells), parent.cells)
    if (
        determines(child.cells, parent.cells) > min(0.6, chance + 0.2)
        or determines(parent.cells, child.cells) > 0.7
    ):
        return False
    # Without a map, the parent is the one that has names, or else comes first.
    order = [(column.share(NUMBER) > 0.5, column.position) for column in (parent, child)]
    return parent_is_compact or order[0] < order[1]


def addresses(columns: Sequence[Column]) -> Iterator[Candidate]:
    """A street, with its number, direction and type where those have columns of their own."""
    for column in columns:
        hint, typed = column.hint(_ADDRESS), column.share(STREET)
        if column.share(WORDS) <= 0.5 or column.share(f"^{_TYPE}$|{_DIRECTION}") > 0.5:
            continue
        if typed < 0.3 and point_pattern(column.table, column.header):
            continue
        if hint <= 0 and not typed and (column.silence or not column.enough or column.variety < 0.1):
            continue
        parts = [column] if column.share(rf"^{_HOUSE}\s+\S+\s+\S") > 0.5 else _parts(column, columns)
        numbered = max(column.share(_NUMBERED), parts[0].share(f"^{_HOUSE}$")) > 0.3
        typed = max(typed, *(part.share(f"^{_TYPE}$") for part in parts))
        score = LIKELY + min(1, 2 * typed) * min(1, 2 * column.filled) * (0.81 + 0.25 * numbered) + hint
        if not numbered and (number := _unnamed_number(parts[0], columns)):
            parts, score = [number, *parts], min(score, LIKELY)
        yield Candidate("address", [part.header for part in parts], score)
        if len(parts) > 1:  # in case another role takes one of them
            yield Candidate("address", [column.header], min(score, LIKELY))


def _unnamed_number(first: Column, columns: Sequence[Column]) -> Column | None:
    """A column that may be a street's missing numbers, though its header does not say so."""
    for column in columns:
        other = column.hint(_AREA) != column.silence or column.says(
            r"code|\bcd\b|ucr|grid|time|hour|year|\bid\b"
        )
        beside = column.position == first.position - 1 or not column.silence
        if beside and not other and len(column.counts) > ENOUGH and column.share(f"^{_HOUSE}$") > 0.9:
            return column
    return None


def _parts(street: Column, columns: Sequence[Column]) -> list[Column]:
    """The columns of one address, in the order that it is written."""

    def apart(column: Column) -> int:
        return abs(column.position - street.position)

    others = (
        c
        for c in columns
        if c is not street and not c.says(rf"{_ELSEWHERE}|{_SECOND}|{AXIS}|\bapt|apart|pct")
    )
    near = sorted(others, key=apart)

    def having(form: str, headed: str) -> list[Column]:
        # A direction can be empty in one week's export, which must not change the next one's addresses.
        return [
            column
            for column in near
            if (
                column.share(form) > 0.8 and (column.says(headed) or apart(column) <= 2 or not column.silence)
            )
            or (not column.values and column.says(headed) and apart(column) <= 2)
        ]

    numbers = [c for c in near if c.says(_HOUSE_HEADER) and c.share(f"^{_HOUSE}$") > 0.7]
    directions = having(_DIRECTION, r"\bdir\b|dir$|direction|prefix|suffix|quadrant")
    types = having(rf"^{_TYPE}\.?$", r"\b(street|st) ?type") if street.share(STREET) < 0.5 else []
    before = [
        c for c in directions if c.says("pre") or (c.position < street.position and not c.says("suf|post"))
    ]
    after = [column for column in directions if column not in before]
    return [*numbers[:1], *before[:1], street, *types[:1], *after[:1]]
