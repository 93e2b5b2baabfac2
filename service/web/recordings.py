"""The routes to recordings of whole matches, for an organiser who has no other way into the Pi."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from fastapi import APIRouter, Depends, Request
from fastapi.responses import StreamingResponse

from service.recording.match_recorder import MatchRecorder, RecordingView
from service.table.declines import Declined
from service.web.access import Access, require_referee

CHUNK_BYTES = 262_144


def recording_routes(match_recorder: MatchRecorder, access: Access | None) -> APIRouter:
    def referee_only(request: Request) -> None:
        require_referee(access, request)

    def found(name: str) -> Path:
        if path := match_recorder.path_of(name):
            return path
        raise Declined("not_found")

    routes = APIRouter(prefix="/recordings", dependencies=[Depends(referee_only)])

    @routes.get("")
    def recordings() -> list[RecordingView]:
        """The recordings, newest first."""
        return match_recorder.recordings()

    @routes.get("/{name}", response_class=StreamingResponse, responses={200: {"content": {"video/mp4": {}}}})
    def download(name: str) -> StreamingResponse:
        """The MP4, as far as it has been written."""
        file = found(name).open("rb")
        size = os.fstat(file.fileno()).st_size
        headers = {"Content-Length": str(size), "Content-Disposition": f'attachment; filename="{name}"'}
        return StreamingResponse(_chunks(file, size), headers=headers, media_type="video/mp4")

    @routes.delete("/{name}", status_code=204)
    def delete(name: str) -> None:
        if match_recorder.in_use(path := found(name)):
            raise Declined("still_recording")
        path.unlink(missing_ok=True)

    return routes


def _chunks(file: BinaryIO, size: int) -> Iterator[bytes]:
    with file:
        while chunk := file.read(min(CHUNK_BYTES, size - file.tell())):
            yield chunk
