"""A table's link to a desk, if it has joined one, and the routes by which its tablet joins and leaves."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, FastAPI
from pydantic import Field
from typing_extensions import TypedDict

from rules.values.position import Team
from service.desk.protocol.join_code import decode_invitation
from service.desk.protocol.messages import MOST_TABLES, Id, ShortText
from service.desk.refusals import Refusal
from service.desk.table import membership
from service.desk.table.connection import DeskConnection, TableEndpoint
from service.desk.table.membership import Registration
from service.table.declines import Declined
from service.table.history import MatchHistory
from service.table.referee_actions import RefereeActions
from service.table.schemas import DeskLinkView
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


class JoinedDesk(TypedDict):
    """The number by which the table now goes."""

    number: int


class DeskLink:
    """Joins and leaves a desk, and holds the connection to it. It adds its routes to `app`, served on `port`."""

    def __init__(
        self, app: FastAPI, session: TableSession, camera: CaptureControl, access: Access | None, port: int
    ) -> None:
        self._session, self._referee = session, RefereeActions(session, camera)
        self._endpoint = TableEndpoint(port, access.key if access else None)
        self._membership, self._lock = membership.load(session.folder), threading.Lock()
        self._connection: DeskConnection | None = None
        app.include_router(self._routes(), prefix=API)
        serve_page_files(app, "desk")  # the referee's page imports the scripts that show the desk
        self._connect(self._membership.seat)

    def join(self, code: str, number: int | None) -> int:
        """Join the desk whose code this is, and return the number that it gives."""
        if not (invitation := decode_invitation(code)):
            raise Refusal("bad_code")
        with self._lock:
            self._membership.save(self._session.folder)  # first, so that the desk never registers a secret that is lost
            welcome = membership.request_join(
                invitation, self._membership.secret, number, self._session.settings.table_number
            )
            was = self._membership.seat or self._membership.left
            earlier = was.earlier if was and was.welcome.desk == welcome.desk else self._past_matches()
            self._register(
                Registration(welcome=welcome, address=invitation.address, port=invitation.port, earlier=earlier)
            )
            return welcome.number

    def leave(self) -> None:
        with self._lock:
            self._register(None)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _removed(self) -> None:
        """Leave, as the desk has removed this table. Whoever holds the lock may be waiting for this very thread."""
        if self._lock.acquire(blocking=False):
            try:
                with suppress(Declined):
                    self._register(None)
            finally:
                self._lock.release()

    def _past_matches(self) -> list[str]:
        return [sheet["id"] for sheet in MatchHistory(self._session).sheets()[1:]]

    def _register(self, registration: Registration | None) -> None:
        updated = self._membership.model_copy(
            update={
                "seat": registration,
                "left": None if registration else self._membership.seat or self._membership.left,
            }
        )
        updated.save(self._session.folder)
        self._membership = updated
        self._connect(registration)

    def _connect(self, registration: Registration | None) -> None:
        session = self._session
        if self._connection:
            self._connection.close(leaving=True)
        self._connection = None
        session.set_table_number(registration.welcome.number if registration else None)
        session.show_desk_link(DeskLinkView(link=None, number=None, address=None, waiting=None, signal=None, tie=None))
        if registration:
            device = self._membership.device
            self._connection = DeskConnection(
                session, self._referee, registration, device, self._endpoint, self._removed
            )
            self._connection.open()

    def _require_connection(self) -> DeskConnection:
        if connection := self._connection:
            return connection
        raise Refusal("desk_away")

    def _routes(self) -> APIRouter:
        routes = APIRouter(prefix="/desk")

        @routes.put("")
        def join_desk(form: JoinDeskForm) -> JoinedDesk:
            return {"number": self.join(form.code, form.number)}

        @routes.delete("", status_code=204)
        def leave_desk() -> None:
            self.leave()

        @routes.post("/pairing", status_code=204)
        def take_pairing() -> None:
            """Begin the pairing that waits for the present match to end."""
            self._require_connection().take_pairing()

        @routes.post("/verdict", status_code=204)
        def rule_on_first_goal(form: TabletFirstGoalForm) -> None:
            """Say which goal of sudden death came first (3.4.5). The next `desk` message shows what came of it."""
            self._require_connection().send_first_goal(form.tie, form.goals, form.first)

        return routes
