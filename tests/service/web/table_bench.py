"""A table whose camera is a script, served in this process."""

import io
import json
import threading
import time
import uuid
from dataclasses import replace
from http.client import HTTPConnection
from pathlib import Path
from socket import create_server
from types import SimpleNamespace

from PIL import Image
from websockets.sync.client import connect

from rules.values.pitch import End
from rules.values.position import Position
from service.capture.messages import (
    CameraStatus,
    CaptureConfig,
    CapturePhase,
    CaptureReply,
    CloseUpRequest,
    FrameReport,
)
from service.settings import Settings
from service.storage.records import pitch_record
from service.table.session import TableSession
from service.web.access import Access
from service.web.app import create_app
from service.web.server import web_server
from tests.rules.positions import PITCH, away, home

HOST = "table.test"  # not localhost, which browsers trust more than they will a real table
MARKUP = "<img src=x>&amp;"
KITTED = Settings(home=(200, 0, 0), away=(255, 255, 255), home_end=End.LEFT)
CORNERS = [[200, 100], [1400, 100], [1400, 900], [200, 900]]
MID_PLAY = [*(home(-500 + 40 * n, 100) for n in range(8)), *(away(500 - 40 * n, -100) for n in range(8))]
CLAIMED = (9, 9, 9), (250, 250, 0)


def jpeg():
    Image.new("RGB", (800, 500), "green").save(picture := io.BytesIO(), "JPEG")
    return picture.getvalue()


def camera_status(shift_px=0, advice=()):
    camera = {"size_px": [1600, 1000], "focal_px": 1400.0, "centre_px": [800, 500], "position": [0, 0, 1400]}
    camera |= {"rotation": [3.14, 0, 0], "distortion": [0, 0], "stretch": [0, 0]}
    fit = {"residual_px": 0.3, "place_sigma": 0.2, "height_sigma": 0.01, "partial": False}
    fit |= {"height_from": "given", "size_from": "given"}
    corners = [[x + shift_px, y] for x, y in CORNERS]
    table = {"format": 1, "corners_px": corners, "camera": camera, "pitch": pitch_record(PITCH), "fit": fit}
    return CameraStatus((1600, 1000), table | {"warnings": []}, advice=advice)


class Client:
    def __init__(self, port):
        self.port, self.url = port, f"http://{HOST}:{port}"

    def ask(self, method, path, body=None, **headers):
        link = HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            data = json.dumps(body) if isinstance(body, dict) else body
            link.request(method, f"/api/v1{path}", data, {"Content-Type": "application/json", **headers})
            response = link.getresponse()
            data = response.read()
        finally:
            link.close()
        parsed = json.loads(data) if data and response.headers["Content-Type"] == "application/json" else None
        return SimpleNamespace(status=response.status, json=parsed, data=data, headers=response.headers)

    def state(self, topic="match"):
        return self.ask("GET", "/state").json[topic]

    def tap(self, type, tap=None, **fields):
        body = {"tap": tap or uuid.uuid4().hex, "type": type, **fields}
        return self.ask("POST", f"/matches/{self.state()['id']}/decisions", body)

    def new_match(self, **terms):
        return self.ask("POST", "/matches", {"tap": uuid.uuid4().hex, **terms}).json["id"]

    def socket(self, query="", route="live", **options):
        return connect(f"ws://127.0.0.1:{self.port}/api/v1/{route}{query}", proxy=None, **options)


class Bench(Client):
    def __init__(self, folder, settings=KITTED, paired=False):
        self.session = TableSession(CaptureConfig(Path(f"{MARKUP}.mp4"), settings), folder)
        self.access = Access(folder) if paired else None
        self.errands, self.restarts, self._t = [], 0, 0.0
        self._told = {}
        self._listener = create_server(("127.0.0.1", 0))
        camera = SimpleNamespace(ask=self._reply, restart=lambda: setattr(self, "restarts", self.restarts + 1))
        camera.change_teams, self.camera = lambda: None, camera
        self._server = web_server(create_app(self.session, camera, self.access))
        self._thread = threading.Thread(target=self._server.run, args=([self._listener],))
        self._thread.start()
        self.session.start()
        super().__init__(self._listener.getsockname()[1])

    def show(self, ball, *figures, pitch=PITCH, phase=CapturePhase.PLAYING, warnings=(), **more):
        self.session.receive(FrameReport(phase, replace(Position(self._t, ball, figures), **more), pitch, warnings))

    def play(self, move):
        """Tells what the script has gained since it was last played."""
        facts, self._told[move], self._t = move.facts[self._told.get(move, 0) :], len(move.facts), move.t
        self.session.receive(FrameReport(CapturePhase.PLAYING, move.position, PITCH, facts=tuple(facts)))
        return move

    def close(self):
        if self._thread.is_alive():
            self._server.should_exit = True
            self._thread.join()
            self._listener.close()
            self.session.close()

    def _reply(self, capture_request):
        self.errands.append(capture_request)
        return CaptureReply(jpeg()) if isinstance(capture_request, CloseUpRequest) else CaptureReply(colours=CLAIMED)


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never came true")


def heard(socket, topic, wanted=lambda message: True):
    for _ in range(200):
        if (message := json.loads(socket.recv(60)))["type"] == topic and wanted(message):
            return message
    raise AssertionError(f"no such {topic} message")
