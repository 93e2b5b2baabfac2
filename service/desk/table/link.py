"""A table's link to a desk, if it has joined one, and the routes by which its tablet joins and leaves."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, FastAPI
from pydantic import Field

from rules.values.position import Team
from service.desk.protocol.join_code import decode_invitation
from service.desk.protocol.messages import MOST_TABLES, Id, ShortText
from service.desk.refusals import Refusal
from service.desk.table import membership
from service.desk.table.connection import DeskConnection
from service.desk.table.membership import Seat
from service.storage.records import Record
from service.table.declines import Declined
from service.table.referee_actions import RefereeActions
from service.table.session import TableSession
from service.table.supervisor import CaptureControl
from service.web.access import Access
from service.web.forms import Form
from service.web.shell import API, serve_page_files


class JoinDeskForm(Form):
    code: ShortText
    number: int | None = Field(None, ge=1, le=MOST_TABLES, description="By default its own, or else the first free.")


class TabletFirstGoalForm(Form):
    tie: Id
    goals: Annotated[list[ShortText], Field(min_length=1, max_length=8)]
    first: Team | None


class DeskLink:
    """It adds its routes to `app`, which is served on `port`."""

    def __init__(
        self, app: FastAPI, session: TableSession, camera: CaptureControl, access: Access | None, port: int
    ) -> None:
        self._session, self._referee = session, RefereeActions(session, camera)
        self._door = {"port": port, "key": access and access.key}
        self._kept, self._changing = membership.load(session.folder), threading.Lock()
        self._connection: DeskConnection | None = None
        app.include_router(self._routes(), prefix=API)
        serve_page_files(app, "desk")  # the referee's page imports the scripts that show the desk
        self._sit(self._kept.seat)

    def join(self, code: str, number: int | None) -> int:
        if not (invitation := decode_invitation(code)):
            raise Refusal("bad_code")
        with self._changing:
            self._kept.save(self._session.folder)  # first, so that the desk never seats a name that is then forgotten
            welcome = membership.knock(invitation, self._kept.secret, number, self._session.settings.table_number)
            was = self._kept.seat or self._kept.left
            earlier = was.earlier if was and was.welcome.desk == welcome.desk else self._past_matches()
            self._keep(Seat(welcome=welcome, address=invitation.address, port=invitation.port, earlier=earlier))
            return welcome.number

    def leave(self) -> None:
        with self._changing:
            self._keep(None)

    def close(self) -> None:
        with self._changing:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _removed(self) -> None:
        """On the session's thread, for which whoever holds the lock may be waiting."""
        if self._changing.acquire(blocking=False):
            try:
                with suppress(Declined):
                    self._keep(None)
            finally:
                self._changing.release()

    def _past_matches(self) -> list[str]:
        return [sheet["id"] for sheet in self._referee.sheets()[1:]]

    def _keep(self, seat: Seat | None) -> None:
        kept = self._kept.model_copy(
            update={"seat": seat, "left": None if seat else self._kept.seat or self._kept.left}
        )
        kept.save(self._session.folder)
        self._kept = kept
        self._sit(seat)

    def _sit(self, seat: Seat | None) -> None:
        session = self._session
        if self._connection:
            self._connection.close()
        self._connection = None
        with session.at_work():
            session.renumber(seat.welcome.number if seat else None)
            session.board.post("desk", dict.fromkeys(("link", "number", "address", "waiting", "signal", "tie")))
        if seat:
            self._connection = DeskConnection(
                session, self._referee, seat, self._kept.device, self._door, self._removed
            )
            self._connection.open()

    def _joined(self) -> DeskConnection:
        if connection := self._connection:
            return connection
        raise Refusal("desk_away")

    def _routes(self) -> APIRouter:
        routes = APIRouter(prefix="/desk")

        @routes.put("")
        def join_desk(form: JoinDeskForm) -> Record:
            return {"number": self.join(form.code, form.number)}

        @routes.delete("", status_code=204)
        def leave_desk() -> None:
            self.leave()

        @routes.post("/pairing", status_code=204)
        def take_pairing() -> None:
            """Begins the pairing that waits for the present match."""
            self._joined().take_pairing()

        @routes.post("/verdict", status_code=204)
        def rule_on_goals(form: TabletFirstGoalForm) -> None:
            """3.4.5. The next `desk` message shows what came of it."""
            self._joined().rule(form.model_dump())

        return routes
