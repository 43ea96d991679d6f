"""Bytes to UTF-8."""

import codecs
import re

from charset_normalizer import CharsetMatch, from_bytes

from analytics.errors import InputError, Question

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "cp932"]
_BLOCK_BYTES = 2**18
_PART_OF_A_CHARACTER = bytes(range(128, 256))  # what a file that is cut off can end in


def detect_encoding(name: str, data: bytes) -> str:
    # Tables score as noise under any encoding, so none is ruled out for its score.
    matches = from_bytes(_telling_lines(data), cp_isolation=_ENCODINGS, threshold=100)
    if not matches:
        raise Question(f"{name} is not a table, or its text is in an unusual encoding.", "--encoding")
    return min(matches, key=_doubt).encoding


def _doubt(match: CharsetMatch) -> int:
    """Overrules the scores, which mean little for tables with a few accents among many numbers."""
    if match.encoding == "utf_8" and "\0" not in str(match)[:4]:
        return -1  # text is never valid UTF-8 by accident
    return int(match.encoding == "cp932" and not re.search("[\u3040-\u9fff]{2}", str(match)))


def _telling_lines(data: bytes) -> bytes:
    """Whole lines from the first block that is more than ASCII: a large file is too slow to judge whole."""
    if b"\0" in data[:200]:  # two bytes a character
        return data[: min(len(data), _BLOCK_BYTES) // 2 * 2]
    blocks = range(0, len(data), _BLOCK_BYTES)
    at = next((at for at in blocks if not data[at : at + _BLOCK_BYTES].isascii()), 0)
    end = data.find(b"\n", at + _BLOCK_BYTES)
    return data[data.rfind(b"\n", 0, at) + 1 : end if end > 0 else len(data)].rstrip(_PART_OF_A_CHARACTER)


def to_utf8(name: str, data: bytes, encoding: str) -> bytes:
    """The text, less any character that the end of the file cuts in two."""
    try:
        if codecs.lookup(encoding).name == "utf-8":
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
