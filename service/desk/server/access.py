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

    def pair(self, role: Role | None, code: str, client: str) -> tuple[Role, Access]:
        """Return whose PIN or key this is. A wrong one counts against the rate limit of each role that is tried."""
        roles: dict[Role, Access] = {"referee": self.referee, "organiser": self.organiser}
        refusal: Declined = Refusal("wrong_pin")
        for each in [role] if role else roles:
            try:
                roles[each].pair(code, client)
                return each, roles[each]
            except Declined as declined:
                refusal = refusal if declined.reason == "wrong_pin" else declined
        raise refusal

    async def require_organiser(self, connection: HTTPConnection) -> None:
        if self.role(connection) != "organiser":
            raise Refusal("not_organiser")

    async def require_referee(self, connection: HTTPConnection) -> None:
        if self.role(connection) is None:
            raise Declined("not_paired")
