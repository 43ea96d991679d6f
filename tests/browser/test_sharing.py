"""Links, between separate browsers, against a real server."""

import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from analytics.store import links
from tests.helpers import MARKER, marked_city
from tests.live import go_to, log_of, open_part, serving, visit

REFUSAL = "This link does not work"


def recorded(page):
    """A function that returns all that the server has sent this page."""
    frames, responses = [], []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.on("response", lambda r: responses.append(r) if r.ok and "/static/" not in r.url else None)
    return lambda: b"".join([*frames, *(page.request.get(response.url).body() for response in responses)])


def test_share_view_revoke_and_expire(workspace, data_dir, new_tab):
    owner_token = links.owner_token(marked_city(workspace))
    owner_id = links.links_of(workspace)[0].id
    owner, viewer, stranger = new_tab(), new_tab(), new_tab()
    to_owner, to_viewer, to_stranger = map(recorded, (owner, viewer, stranger))
    with serving(data_dir) as url:
        # The very first request to a fresh server is a deep link.
        visit(stranger, f"{url}/overview?w={owner_id}&overview.part=recent")
        expect(stranger.get_by_text(REFUSAL)).to_be_visible()
        assert b"Marked" not in to_stranger()

        visit(owner, f"{url}/s/{owner_token}")
        visit(owner, f"{url}/overview?w={owner_id}&offense=Burglary&overview.part=recent")
        assert MARKER.encode() in to_owner()
        owners_download = owner.get_by_role("link", name="CSV").get_attribute("href")
        open_part(owner, "Summary")
        sentence = (
            owner.get_by_text(re.compile("The week to .* the week before")).inner_text().partition(". ")[0]
        )
        owner.get_by_role("button", name="Share").click()
        owner.get_by_label("Who is it for?").fill("Chief")
        owner.get_by_text("Forecast", exact=True).last.click()
        owner.get_by_role("button", name="Create link").click()
        address = owner.get_by_test_id("stCode").inner_text().strip()

        visit(viewer, address)
        assert "/s/" not in viewer.url
        expect(viewer.get_by_text(sentence)).to_be_visible()
        expect(viewer.get_by_test_id("stSidebarNav").get_by_role("link")).to_have_count(3)
        expect(viewer.get_by_role("combobox", name="Dates")).to_have_count(0)
        for part in ("Rise and fall", "Day and hour", "CompStat sheet"):
            open_part(viewer, part)
        download = url + viewer.get_by_role("link", name="CSV").get_attribute("href")
        assert b"Burglary" in viewer.request.get(download).body()
        assert (
            stranger.request.get(download).status == viewer.request.get(url + owners_download).status == 404
        )
        go_to(viewer, "Forecast")
        expect(viewer.get_by_text("caught").first).to_be_visible()
        assert MARKER.encode() not in to_viewer()

        owner.keyboard.press("Escape")
        go_to(owner, "Share")
        owner.get_by_role("button", name="Revoke").click()
        owner.get_by_role("button", name="Revoke it").click()
        expect(viewer.get_by_text(REFUSAL)).to_be_visible()
        expect(viewer.get_by_text("caught")).to_have_count(0)
        assert viewer.request.get(download).status == 404

        short = links.create_link(workspace, "Short", "viewer", pages=["overview"])
        visit(viewer, f"{url}/s/{short}")
        expect(viewer.get_by_text("the week before")).to_be_visible()
        workspace.catalogue.run(
            "UPDATE links SET expires = ? WHERE name = 'Short'", datetime.now(UTC).isoformat()
        )
        expect(viewer.get_by_text(REFUSAL)).to_be_visible()

        answers = [stranger.request.get(link) for link in (address, f"{url}/s/{short}", f"{url}/s/wrong")]
        assert {(answer.status, answer.text()) for answer in answers} == {(404, answers[0].text())}

    assert {"Imported", "Shared", "Visited", "Exported", "Revoked"} <= set(workspace.events()["action"])
    for token in (owner_token, short, address.rpartition("/")[2]):
        assert token not in log_of(data_dir).read_text()
