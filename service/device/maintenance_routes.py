"""The Device page's routes that every table has: settings, checks, Refocus, downloads, a new PIN. All need pairing."""

from __future__ import annotations

import base64
import sqlite3
import threading
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import Any, BinaryIO, Literal, cast

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from service.capture.messages import RefocusRequest
from service.device.backup import write_backup
from service.device.pins import renew_pins
from service.device.refusals import DeviceRefusal
from service.device.schemas import ChecksView, CheckView, SettingsForm, SettingView
from service.device.settings_form import save_settings, setting_views
from service.doctor.bundle import bundle_bytes
from service.doctor.findings import CheckResult, words
from service.doctor.running import examine_running
from service.failures import Failure, cause
from service.settings.editing import SettingsOrigin
from service.table.declines import Declined
from service.table.session import TableSession
from service.table.supervisor import CaptureControl
from service.web.access import Access
from service.web.schemas import PairingKey

ZIP = "application/zip"
ZIP_ANSWER: dict[int | str, dict[str, Any]] = {200: {"content": {ZIP: {}}}}
CHUNK_BYTES = 262_144


def require_no_play(session: TableSession) -> None:
    """Refuse what would leave the table blind for some seconds, while the match's clock runs."""
    if session.status()["clock"]["running"]:
        raise DeviceRefusal("in_play")


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def maintenance_routes(
    session: TableSession,
    camera: CaptureControl,
    access: Access | None,
    origin: SettingsOrigin | None,
    restart: Callable[[], None],
) -> APIRouter:
    routes, saving = APIRouter(), threading.Lock()

    @routes.get("/settings")
    def settings() -> list[SettingView]:
        """Every setting that the settings file can hold. A stream's password is never shown."""
        return setting_views(origin, session.settings)

    @routes.patch("/settings", status_code=204)
    def change_settings(form: SettingsForm) -> None:
        """Save some settings, and restart the server with them. The match is kept."""
        require_no_play(session)
        with saving:
            save_settings(origin, form.values)
        restart()

    @routes.get("/checks")
    def checks() -> ChecksView:
        """What `doctor` finds, on the running camera."""
        results, jpeg, focus = examine_running(session, camera)
        picture = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" if jpeg else None
        return {"checks": [*map(_check_view, results)], "picture": picture, "focus": focus}

    @routes.post("/refocus", status_code=204)
    def refocus() -> None:
        """Measure the focus again. Nothing is judged for about ten seconds."""
        require_no_play(session)
        if not camera.ask(RefocusRequest()).refocusing:
            raise DeviceRefusal("no_focus")

    @routes.get("/bundle", response_class=Response, responses=ZIP_ANSWER)
    def bundle() -> Response:
        """The support bundle, as `doctor --bundle` writes it."""
        results, jpeg, _ = examine_running(session, camera)
        data = bundle_bytes([line for result in results for line in result.lines()], session.settings, jpeg)
        return Response(data, media_type=ZIP, headers=attachment(f"flickref-help-{session.settings.table_number}.zip"))

    @routes.get("/backup", response_class=StreamingResponse, responses=ZIP_ANSWER)
    def backup() -> StreamingResponse:
        """Every match that this table has kept, without replays or recordings."""
        session.event_log.append([], durable=True)  # any rows that are waiting in memory
        try:
            file = cast(BinaryIO, TemporaryFile(dir=session.folder))  # noqa: SIM115
            write_backup(session.folder, file)
        except (OSError, sqlite3.Error) as error:
            raise DeviceRefusal("not_written", detail=cause(error)) from None
        headers = attachment(f"flickref-backup-{session.settings.table_number}.zip")
        return StreamingResponse(_chunks(file), media_type=ZIP, headers=headers | {"Content-Length": str(file.tell())})

    @routes.post("/pin")
    def new_pin(response: Response) -> PairingKey:
        """Make a new PIN and key, and restart the server. Every device but the caller is unpaired."""
        if not access:
            raise Declined("not_found")
        require_no_play(session)
        try:
            with saving:
                renewed = renew_pins(session.folder)
        except (Failure, OSError) as failure:
            raise DeviceRefusal("not_written", detail=cause(failure.__cause__ or failure)) from None
        renewed.remember(response)
        restart()
        return {"key": renewed.key}

    return routes


def _check_view(result: CheckResult) -> CheckView:
    return {
        "check": result.check,
        "name": words(f"checks.{result.check}"),
        "state": cast(Literal["good", "poor", "bad", "unknown"], result.state.name.lower()),
        "summary": result.summary,
        "remedy": result.remedy if result.needs_remedy else None,
    }


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
