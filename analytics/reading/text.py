"""Bytes to UTF-8."""

import codecs

import chardet

from analytics.errors import InputError, Question

# Left to choose among all encodings, a detector garbles Windows-1252.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "shift_jis_2004"]


def detect_encoding(name: str, data: bytes) -> str:
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False)[
        "encoding"
    ]
    if not found:
        raise Question(f"{name} is not a table, or its text is in an unusual encoding.", "--encoding")
    # Windows writes Shift-JIS as cp932, which cannot be on the list: it takes Spanish for Japanese.
    return "cp932" if found == "shift_jis_2004" else found


def to_utf8(name: str, data: bytes, encoding: str) -> bytes:
    """The text, less any character that the end of the file cuts in two."""
    try:
        if codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig"):
            tail = data[-4:].lstrip(bytes(range(0x80, 0xC0)))
            return data[: len(data) - len(tail) + codecs.utf_8_decode(tail, "ignore", False)[1]]
        b" ".decode(encoding, "ignore")  # refuses codecs, such as zip, that are not for text
        return codecs.getincrementaldecoder(encoding)().decode(data).encode()
    except LookupError:
        raise InputError(f"'{encoding}' is not an encoding. Try utf-8, cp1252 or utf-16.") from None
    except UnicodeError:
        raise wrong_encoding(name, encoding) from None


def wrong_encoding(name: str, encoding: str) -> Question:
    return Question(f"Not all of {name} is {encoding} text. Which encoding was it saved in?", "--encoding")
