"""The addresses that Beatlens adds to Streamlit's."""

from dataclasses import replace
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from analytics.render.glyphs import WEIGHTS, glyphs
from analytics.store.links import redeem
from analytics.web import access, base_maps, downloads, secret, server
from analytics.web.desk import Desk
from analytics.web.middleware import refusal

# Neither ever changes under its address.
_LASTING = {"Cache-Control": "private, max-age=31536000, immutable"}


def open_link(request: Request) -> Response:
    """Trade a token for a grant to this browser, so that the token leaves the address bar at once."""
    link = redeem(server.catalogue(), request.path_params["token"], request.scope["browser"])
    if link is None:
        return refusal()
    # A viewer's settings stay on the server, where they cannot be changed.
    desk = Desk(request.scope["browser"], access.Access(link.workspace, link))
    settings = secret.masked(desk, dict(link.view.settings)) if link.role == "editor" else {}
    query = urlencode({access.LINK_PARAMETER: link.id, **settings}, doseq=True)
    return RedirectResponse(f"/{link.view.page}?{query}", 303)


def download(request: Request) -> Response:
    ticket = downloads.TICKETS.get(request.path_params["ticket"])
    if ticket is None or ticket.browser != request.scope["browser"]:
        return refusal()
    granted = access.resolve(ticket.browser, ticket.link_id)
    if granted is None:
        return refusal()
    content = ticket.build(granted.workspace)
    if granted.link:
        replace(granted.workspace, actor=granted.actor).log("Exported", ticket.download.filename)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(ticket.download.filename, safe='')}",
        "Cache-Control": "no-store",
    }
    return Response(content, media_type="application/octet-stream", headers=headers)


def base_map(request: Request) -> Response:
    link, digest = request.path_params["link"], request.path_params["digest"]
    base = base_maps.SHOWN.get((link, digest))
    if base is None or access.resolve(request.scope["browser"], link) is None:
        return refusal()
    return Response(
        base.packed, media_type="application/json", headers=_LASTING | {"Content-Encoding": "gzip"}
    )


def letters(request: Request) -> Response:
    font, first = request.path_params["font"], request.path_params["first"]
    if font not in WEIGHTS or first not in range(0, 2**16, 256):
        return refusal()
    return Response(glyphs(font, first), media_type="application/x-protobuf", headers=_LASTING)


ROUTES = [
    Route("/s/{token:path}", open_link),
    Route("/download/{ticket:path}", download),
    Route(base_maps.ROUTE, base_map),
    Route("/glyphs/{font}/{first:int}-{last:int}.pbf", letters),
]
