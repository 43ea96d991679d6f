"""The addresses that Beatlens adds to Streamlit's."""

from dataclasses import replace
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from analytics.store.links import redeem
from analytics.web import access, downloads, secret, server
from analytics.web.desk import Desk
from analytics.web.middleware import refusal

STREET_STYLE, BLANK_STYLE = "/street-map.json", "/blank-map.json"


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


def street_style(_request: Request) -> Response:
    """The configured tiles as a map style, paled so that the data stands out."""
    source = {"type": "raster", "tiles": [server.settings().tiles_url], "tileSize": 256, "maxzoom": 19}
    layer = {"id": "streets", "type": "raster", "source": "streets", "paint": {"raster-saturation": -0.7}}
    return JSONResponse({"version": 8, "sources": {"streets": source}, "layers": [layer]})


def blank_style(_request: Request) -> Response:
    return JSONResponse({"version": 8, "sources": {}, "layers": []})


ROUTES = [
    Route("/s/{token:path}", open_link),
    Route("/download/{ticket:path}", download),
    Route(STREET_STYLE, street_style),
    Route(BLANK_STYLE, blank_style),
]
