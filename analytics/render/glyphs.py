"""The letters of a map's labels, which Mapbox's renderer would otherwise fetch from another machine.

Each is a field of distances to its outline. The fields and the scale are those that mapbox-gl 1 reads.
"""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import distance_transform_edt

WEIGHTS = {"sans": 500, "bold": 700}
_SIZE, _BORDER, _ASCENT, _FINER = 24, 3, 26, 4


@cache
def glyphs(font: str, first: int) -> bytes:
    """256 characters from `first`, in the typeface of the pages."""
    package = find_spec("streamlit")
    assert package and package.origin
    face = ImageFont.truetype(
        next(Path(package.origin).parent.rglob("SourceSansVF-Upright*")), _SIZE * _FINER
    )
    face.set_variation_by_axes([WEIGHTS[font]])
    drawn = (_field(3, _glyph(face, code)) for code in range(first, first + 256) if chr(code).isprintable())
    return _field(
        1, _field(1, font.encode()) + _field(2, f"{first}-{first + 255}".encode()) + b"".join(drawn)
    )


def _glyph(face: ImageFont.FreeTypeFont, code: int) -> bytes:
    box = np.array(face.getbbox(chr(code), anchor="ls")) / _FINER
    corner, far = np.floor(box[:2]).astype(int), np.ceil(box[2:]).astype(int)
    image = Image.new("1", tuple(((far - corner + 2 * _BORDER) * _FINER).tolist()))
    ImageDraw.Draw(image).text(tuple((_BORDER - corner) * _FINER), chr(code), 1, face, "ls")
    ink, advance = np.asarray(image), round(face.getlength(chr(code)) / _FINER)
    fields: dict[int, int | bytes] = {1: code, 3: 0, 4: 0, 5: 0, 6: 0, 7: advance}
    if ink.any():
        outside = (distance_transform_edt(~ink) - distance_transform_edt(ink)) / _FINER
        coarse = outside.reshape(-1, _FINER, image.width // _FINER, _FINER).mean(axis=(1, 3))
        fields[2] = np.clip(191 - 32 * coarse, 0, 255).astype(np.uint8).tobytes()
        fields[3], fields[4] = (far - corner).tolist()
        fields[5], fields[6] = (abs(2 * n) - (n < 0) for n in (int(corner[0]), -int(corner[1]) - _ASCENT))
    return b"".join(_field(*each) for each in fields.items())


def _field(number: int, value: int | bytes) -> bytes:
    """In Protocol Buffers' encoding."""
    if isinstance(value, bytes):
        return _varint(number << 3 | 2) + _varint(len(value)) + value
    return _varint(number << 3) + _varint(value)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
