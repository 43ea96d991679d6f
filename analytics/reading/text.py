"""Bytes to UTF-8."""

import codecs

from charset_normalizer import from_bytes

from analytics.errors import InputError, Question

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "cp932"]
_BLOCK_BYTES = 2**18


def detect_encoding(name: str, data: bytes) -> str:
    match = from_bytes(_telling_lines(data), cp_isolation=_ENCODINGS, threshold=1).best()
    if match is None:
        raise Question(f"{name} is not a table, or its text is in an unusual encoding.", "--encoding")
    return match.encoding


def _telling_lines(data: bytes) -> bytes:
    """Whole lines from the first block that is more than ASCII: a large file is too slow to judge whole."""
    if b"\0" in data[:200]:  # two bytes a character
        return data[: min(len(data), _BLOCK_BYTES) // 2 * 2]
    blocks = range(0, len(data), _BLOCK_BYTES)
    at = next((at for at in blocks if not data[at : at + _BLOCK_BYTES].isascii()), 0)
    end = data.find(b"\n", at + _BLOCK_BYTES)
    return data[data.rfind(b"\n", 0, at) + 1 : end if end > 0 else len(data)]


def to_utf8(name: str, data: bytes, encoding: str) -> bytes:
    try:
        if codecs.lookup(encoding).name != "utf-8":
            data = data.decode(encoding).encode()
    except LookupError:
        raise InputError(f"'{encoding}' is not an encoding. Try utf-8, cp1252 or utf-16.") from None
    except UnicodeError:
        raise wrong_encoding(name, encoding) from None
    return data


def wrong_encoding(name: str, encoding: str) -> Question:
    return Question(f"Not all of {name} is {encoding} text. Which encoding was it saved in?", "--encoding")
