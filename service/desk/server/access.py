"""Who may do what at the desk. The organiser, the referees and the tables each have their own PIN."""

from __future__ import annotations

from pathlib import Path

from starlette.requests import HTTPConnection

from service.desk.refusals import Refusal
from service.desk.server.forms import Role
from service.table.declines import Declined
from service.web.access import Access


class DeskAccess:
    """Tells a request's role. Unless `locked`, every caller is the organiser. A table always needs the code."""

    def __init__(self, folder: Path, locked: bool, renew: bool = False) -> None:
        self.locked = locked
        for name in ("organiser", "referee", "tables"):
            (folder / name).mkdir(exist_ok=True)
        self.organiser, self.referee = Access(folder / "organiser", renew), Access(folder / "referee", renew)
        self.tables = Access(folder / "tables", renew)

    def role(self, connection: HTTPConnection) -> Role | None:
        if not self.locked or self.organiser.knows(connection):
            return "organiser"
        return "referee" if self.referee.knows(connection) else None

    def pair(self, role: Role, code: str, client: str) -> Access:
        access = self.organiser if role == "organiser" else self.referee
        try:
            access.pair(code, client)
        except Declined as declined:
            raise Refusal("wrong_pin") if declined.reason == "wrong_pin" else declined from None
        return access

    async def require_organiser(self, connection: HTTPConnection) -> None:
        if self.role(connection) != "organiser":
            raise Refusal("not_organiser")

    async def require_referee(self, connection: HTTPConnection) -> None:
        if self.role(connection) is None:
            raise Declined("not_paired")
