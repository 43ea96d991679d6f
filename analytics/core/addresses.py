"""Street addresses as people write them, taken apart so that two spellings of one compare equal."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


def _spellings(groups: str) -> dict[str, str]:
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


# These end a street's name. The other types are as often a part of one.
_PLAIN_TYPES = _spellings(
    "ST STREET STR, AVE AV AVENUE AVEN AVN, RD ROAD, DR DRIVE DRV, BLVD BL BV BLV BOULEVARD BOUL, LN LANE,"
    "PKWY PKY PY PW PARKWAY PKWAY"
)
TYPES = _PLAIN_TYPES | _spellings(
    "CT COURT CRT, PL PLACE, WAY WY, HWY HY HW HIGHWAY, FWY FY FREEWAY, EXPY EXPWY EXPRESSWAY, CIR CIRCLE CIRC CI,"
    "TER TERR TERRACE TE TCE, TRL TRAIL, TPKE TPK TNPK TURNPIKE, SQ SQUARE, PLZ PLAZA PZ, ALY ALLEY AL, PARK PK,"
    "CRES CRESCENT, LOOP LP, PIKE, XING CROSSING, CV COVE, WALK WK, PATH, ROW, MEWS, CLOSE, DRWY DRIVEWAY, RAMP"
)
DIRECTIONS = _spellings(
    "N NORTH, S SOUTH, E EAST, W WEST, NE NORTHEAST, NW NORTHWEST, SE SOUTHEAST, SW SOUTHWEST,"
    "NB NORTHBOUND, SB SOUTHBOUND, EB EASTBOUND, WB WESTBOUND"
)
_WORDS = TYPES | DIRECTIONS
_WORDS |= _spellings(
    "ST SAINT, MT MOUNT, FT FORT, JR JUNIOR, EXT EXTENSION, RT RTE ROUTE, HTS HEIGHTS, CTR CENTER CENTRE, PT POINT,"
    "LNDG LANDING, I INTERSTATE, 1 FIRST, 2 SECOND, 3 THIRD, 4 FOURTH, 5 FIFTH, 6 SIXTH, 7 SEVENTH, 8 EIGHTH,"
    "9 NINTH, 10 TENTH, 11 ELEVENTH, 12 TWELFTH, 13 THIRTEENTH, 14 FOURTEENTH, 15 FIFTEENTH, 16 SIXTEENTH,"
    "17 SEVENTEENTH, 18 EIGHTEENTH, 19 NINETEENTH, 20 TWENTIETH"
)
_ROUTES = {
    *TYPES.values(),
    "RT",
    "I",
    "US",
    "SR",
    "CR",
    "FM",
    "CALLE",
    "CARRERA",
}  # their number is their name
_KING = re.compile(r"^(DR|REV)*(M|MARTIN)(L|LUTHER)K(ING)?(JR)?$")  # most cities have one, in many spellings
_NOWHERE = re.compile(
    r"\b(unk|unknown|redacted|withheld|confidential|restricted|homeless|transient|no (address|location)|not \w+)\b"
    r"|^(n/?a|none|null)$",
    re.I,
)
_ASIDE = re.compile(
    r"^on or near |\(.*?\)|(?<=\d) 1/2\b|(#|\s(apt|apartment|unit|ste|suite|fl|floor|rm|room|bldg|rear)\b)[^,]*",
    re.I,
)
_CROSSING = re.compile(r" ?[&/\\@] ?| (?:and|at) ", re.I)
_NUMBER = re.compile(
    r"(?=\d|x+ )(\d{0,6})(x*)[a-z]?(?:\.0)?(?: ?- ?(\d{1,6}|[a-z]))? ?(block|blk)?(?: of)? (.+)", re.I
)
_NUMBER_LAST = re.compile(r"(\D+) (\d{1,4})(?: ?[a-z]\b.*|-\d+)?", re.I)
_NOT_A_TOWN = re.compile(r"\b(CITY|VILLAGE|TOWN|TOWNSHIP|TWP|OF|USA|\d+|[A-Z]{2})\b")
FEWEST_FOR_A_HABIT = 20


class Street(NamedTuple):
    name: str  # without spaces
    type: str
    directions: frozenset[str]  # before the name or after it


class StreetAddress(NamedTuple):
    """A street, with a number or a block's span of numbers, or two streets that cross. It may have none."""

    written: tuple[str, ...] = ()
    low: int | None = None
    high: int | None = None
    town: str = ""
    rounded: bool = False  # its number stands for the hundred that it begins

    @property
    def streets(self) -> tuple[Street, ...]:
        return tuple(map(street, self.written))

    @property
    def key(self) -> tuple[object, ...]:
        """The same for every spelling."""
        return frozenset(self.streets), self.low, self.town

    @property
    def is_plain(self) -> bool:
        """Whether it is nothing but streets. What was not understood may hold a house's number or a person's name."""
        return bool(self.written) and all(_is_plain(text, self.low is not None) for text in self.written)

    @property
    def block(self) -> str:
        """`800 block of Oak St` or `Oak St & 1st Ave`, and so never a house."""
        streets = " & ".join(map(titled, self.written))
        return streets if self.low is None else f"{self.low // 100 * 100 or '1–99'} block of {streets}"


def _tokens(text: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f.'’]", "", unicodedata.normalize("NFKD", text.upper()))
    return re.findall(r"[^\W_]+", re.sub(r"\b0*(\d+) ?(?:TH|ND)\b|\b0*(\d+)(?:ST|RD)?\b", r"\1\2", plain))


@lru_cache(maxsize=2**17)
def street(text: str) -> Street:
    words, directions = [_WORDS.get(word, word) for word in _tokens(text)], set()
    # In West St and Avenue N, the direction is the name.
    for at in (-1, 0):
        if len(words) > 1 and words[at] in DIRECTIONS and (len(words) > 2 or words[~at] not in TYPES):
            directions.add(words.pop(at))
    type = words.pop() if len(words) > 1 and words[-1] in TYPES else ""
    return Street(_KING.sub("MLK", "".join(words)), type, frozenset(directions))


@lru_cache(maxsize=1024)
def town(text: str) -> str:
    return "".join(_tokens(_NOT_A_TOWN.sub("", text.upper())))


def parse(text: str) -> StreetAddress:
    # A city has few streets and many numbers, so a street is taken apart once, under the number 1.
    number, _, rest = text.partition(" ")
    if re.fullmatch("[1-9][0-9]{0,5}", number) and (same := _parsed(f"1 {rest}")).low == same.high == 1:
        return StreetAddress(same.written, int(number), int(number), same.town)
    return _parsed(text)


@lru_cache(maxsize=2**16)
def _parsed(text: str) -> StreetAddress:
    if _NOWHERE.search(text := " ".join(text[:200].split())):
        return StreetAddress()
    parts = [part.strip() for part in _ASIDE.sub("", text).split(",")]
    # A store's name may come first.
    at = next((at for at, part in enumerate(parts[:2]) if _is_place(part)), 0)
    line, low, high = parts[at], None, None
    if (found := _NUMBER.fullmatch(line)) and not _is_type(_CROSSING.split(found[5])[0]):
        (low, high), line = _span(*found.groups()[:4]), found[5]
    elif (found := _NUMBER_LAST.fullmatch(line)) and _WORDS.get(last := _last(found[1]), last) not in _ROUTES:
        line, low, high = found[1], int(found[2]), int(found[2])
    written = [part for part in _CROSSING.split(line) if street(part).name][:2]
    if len(written) == 2 and low:  # a cross street adds nothing to a number, and Lewis and Clark Dr has none
        written = written[:1] if street(written[0]).type else [line]
    elif len(written) == 2:
        low = high = None
    if not written:
        return StreetAddress()
    written[-1], after = _with_town(written[-1])
    return StreetAddress(tuple(written), low, high, town(after or "".join(parts[at + 1 : at + 2])))


def parse_all(texts: Iterable[str], blocks: bool = False) -> tuple[list[StreetAddress], bool]:
    """Where nearly all numbers are round hundreds, they were rounded. `blocks` stands if too few tell."""
    found = [*map(parse, texts)]
    numbers = [each.low for each in found if each.low is not None and each.low == each.high]
    if len(numbers) >= FEWEST_FOR_A_HABIT:
        blocks = sum(number % 100 == 0 for number in numbers) >= 0.8 * len(numbers)

    def widened(each: StreetAddress) -> StreetAddress:
        is_round = each.low is not None and each.low == each.high and each.low % 100 == 0
        return each._replace(high=(each.low or 0) + 99, rounded=True) if is_round else each

    return [*map(widened, found)] if blocks else found, blocks


@lru_cache(maxsize=2**17)
def titled(name: str) -> str:
    """`N McBride St`, from capitals. A name in mixed case is left as it is."""

    def cased(found: re.Match[str]) -> str:
        word = found[0].upper()
        if word in (*DIRECTIONS.values(), "US", "USA", "MLK", "II", "III"):
            return word
        return "Mc" + word[2:].capitalize() if word.startswith("MC") else word.capitalize()

    name = " ".join(name.split())
    return re.sub(r"[\w']+", cased, name) if name.isupper() or name.islower() else name


@lru_cache(maxsize=2**17)
def _is_plain(text: str, numbered: bool) -> bool:
    words = [word for word in _tokens(text) if word not in DIRECTIONS]
    ends = street(text).type or (len(words) == 1 and numbered)
    return bool(ends) and not any(word.isdecimal() for word in words[:-2])


def _is_place(part: str) -> bool:
    return bool(_NUMBER.fullmatch(part) or (_CROSSING.search(part) and street(part).type))


def _is_type(text: str) -> bool:
    """As in 42 ST and 5 AVE N, where the number is the name."""
    first, *rest = _tokens(text) or [""]
    return first in _PLAIN_TYPES and all(word in DIRECTIONS and len(word) == 2 for word in rest)


def _last(text: str) -> str:
    return "".join(_tokens(text)[-1:])


def _span(digits: str, masked: str, until: str | None, block: str | None) -> tuple[int, int]:
    low = int(digits or 0) * 10 ** len(masked[:4])
    if masked:
        return low, low + 10 ** len(masked[:4]) - 1
    if until and until.isdecimal():
        # In Queens, 37-12 is one number.
        return (low, int(until)) if int(until) >= low else (int(digits + until),) * 2
    return low, low + (99 - low % 100) * bool(block)


def _with_town(text: str) -> tuple[str, str]:
    """A street, and the town that follows it without a comma."""
    words = text.split()
    plain = [word.upper().strip(".") for word in words]
    ends = [at + 1 for at, word in enumerate(plain) if at and word in _PLAIN_TYPES]
    if not ends or street(text).type:
        return text, ""
    end = ends[-1] + (len(plain) > ends[-1] and plain[ends[-1]] in DIRECTIONS.values())
    after = " ".join(words[end:])
    is_town = plain[end:] and plain[end] not in _WORDS and (town(after) or re.search(r"\d{5}", after))
    return (" ".join(words[:end]), after) if is_town else (text, "")
