"""Links into a workspace, and which browsers have opened them. Tokens and browser keys are stored hashed."""

import hashlib
import json
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import Literal

from analytics.store.catalogue import Catalogue, DiskFault, now
from analytics.store.workspace import Workspace, valid_name

Role = Literal["owner", "editor", "viewer"]

_LINKS = "SELECT links.*, workspaces.name AS workspace_name FROM links JOIN workspaces ON workspaces.id = workspace"
_LIVE = "revoked IS NULL AND (expires IS NULL OR expires > ?)"


@dataclass(frozen=True)
class View:
    """The page that a link opens, and the settings of its pages."""

    page: str = "overview"
    settings: Mapping[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Link:
    """`pages` and `detail` limit a viewer; owners and editors see everything."""

    id: str
    workspace: Workspace
    name: str
    role: Role
    pages: tuple[str, ...]
    detail: bool
    view: View
    created: datetime
    expires: datetime | None
    revoked: bool

    @property
    def live(self) -> bool:
        return not self.revoked and (self.expires is None or self.expires > datetime.now(UTC))


def create_link(
    workspace: Workspace,
    name: str,
    role: Role,
    *,
    pages: Sequence[str] = (),
    detail: bool = False,
    view: View | None = None,
    expires: datetime | None = None,
) -> str:
    """Make a link and return its token, which cannot be shown again."""
    token = secrets.token_urlsafe(32)
    workspace.catalogue.run(
        "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        secrets.token_hex(6),
        workspace.id,
        _hash(token),
        valid_name(name),
        role,
        json.dumps(list(pages)),
        detail or role != "viewer",
        json.dumps(asdict(view or View())),
        now(),
        expires and expires.astimezone(UTC).isoformat(timespec="microseconds"),
    )
    if role != "owner":
        workspace.log("Shared", f"{name} ({role})")
    return token


def owner_token(workspace: Workspace) -> str:
    """A fresh owner link. The last one stops opening; browsers that opened it stay owners."""
    token = secrets.token_urlsafe(32)
    renewed = workspace.catalogue.run(
        "UPDATE links SET token_hash = ? WHERE workspace = ? AND role = 'owner' AND revoked IS NULL RETURNING id",
        _hash(token),
        workspace.id,
    )
    return token if renewed else create_link(workspace, "Owner", "owner")


def links_of(workspace: Workspace) -> list[Link]:
    rows = workspace.catalogue.run(f"{_LINKS} WHERE workspace = ? ORDER BY links.created DESC", workspace.id)
    return [_link(workspace.catalogue, row) for row in rows]


def is_claimed(workspace: Workspace) -> bool:
    """Whether any browser owns it."""
    owned = f"SELECT 1 FROM links JOIN grants ON link = id WHERE workspace = ? AND role = 'owner' AND {_LIVE}"
    return bool(workspace.catalogue.run(owned, workspace.id, now()))


def revoke(workspace: Workspace, link: Link) -> None:
    workspace.catalogue.run(
        "UPDATE links SET revoked = ? WHERE id = ? AND workspace = ?", now(), link.id, workspace.id
    )
    workspace.log("Revoked", link.name)


def redeem(catalogue: Catalogue, token: str, browser: str) -> Link | None:
    """Let a browser hold the link with this token, if it is a live one."""
    rows = catalogue.run(f"{_LINKS} WHERE token_hash = ? AND {_LIVE}", _hash(token), now())
    if not rows:
        return None
    link = _link(catalogue, rows[0])
    catalogue.run("INSERT OR IGNORE INTO grants VALUES (?, ?, ?)", _hash(browser), link.id, now())
    mark_used(link, browser)
    return link


def held_by(catalogue: Catalogue, browser: str) -> list[Link]:
    """The live links that a browser has opened, the last used first."""
    rows = catalogue.run(
        f"{_LINKS} JOIN grants ON grants.link = links.id WHERE browser_hash = ? AND {_LIVE} ORDER BY used DESC",
        _hash(browser),
        now(),
    )
    return [_link(catalogue, row) for row in rows]


def mark_used(link: Link, browser: str) -> None:
    with suppress(DiskFault):  # a full disk must not lock out those who hold a link
        link.workspace.catalogue.run(
            "UPDATE grants SET used = ? WHERE browser_hash = ? AND link = ?", now(), _hash(browser), link.id
        )


def _hash(secret: str) -> str:
    # The secrets are 256 random bits, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _link(catalogue: Catalogue, row: sqlite3.Row) -> Link:
    return Link(
        id=row["id"],
        workspace=Workspace(
            catalogue,
            row["workspace"],
            row["workspace_name"],
            actor=row["name"],
            read_only=row["role"] == "viewer",
            sealed=not row["detail"],
            viewing=row["role"] == "viewer",
        ),
        name=row["name"],
        role=row["role"],
        pages=tuple(json.loads(row["pages"])),
        detail=bool(row["detail"]),
        view=View(**json.loads(row["view"])),
        created=datetime.fromisoformat(row["created"]),
        expires=row["expires"] and datetime.fromisoformat(row["expires"]),
        revoked=row["revoked"] is not None,
    )
