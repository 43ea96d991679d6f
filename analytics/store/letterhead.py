"""The agency's name and logo, which head whatever a workspace prints."""

import base64
import io

from PIL import Image, ImageOps

from analytics.errors import InputError
from analytics.store.drafts import change_draft, load_draft
from analytics.store.workspace import Workspace

LOGO_PIXELS, MOST_LOGO_PIXELS = (720, 240), 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
_LOGO = "logo"


def agency_of(workspace: Workspace) -> str:
    return str(workspace.preferences().get("agency") or workspace.name)


def logo_of(workspace: Workspace) -> str:
    """As a data address, or empty."""
    return str(load_draft(workspace, _LOGO).get("image", ""))


def set_logo(workspace: Workspace, logo: str) -> None:
    change_draft(workspace, _LOGO, lambda _: {"image": logo})


def read_logo(name: str, content: bytes) -> str:
    """It is drawn afresh, so that nothing of the file but its picture is kept."""
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            if image.width * image.height > MOST_LOGO_PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise InputError(
            f"A logo may have up to {MOST_LOGO_PIXELS:,} pixels, and {name} has more. Shrink it."
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(
            f"{name} is no image that can be a logo. Use a PNG, JPEG, GIF, BMP or WebP file."
        ) from None
    picture.thumbnail(LOGO_PIXELS)
    picture.info.clear()
    picture.save(png := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
