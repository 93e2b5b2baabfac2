"""A library served in this process, and a phone's browser."""

import threading
import time
from socket import create_server
from types import SimpleNamespace

from service.library.mount import mount_library
from service.recording.match_recorder import MatchRecorder
from service.reports.report_files import write_reviewed_files
from service.reports.review import Review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.words import Words
from service.settings import Settings
from service.storage.evidence import MATCH, write_evidence
from service.storage.known_folders import KnownFolders
from service.storage.result_folder import ResultFolder, table_digest, write_table
from service.web.access import Access
from service.web.server import web_server
from service.web.shell import base_app
from tests.service.web.table_bench import Client

MP4 = b"\0\0\0\x18ftypmp42" + bytes(988)
PATIENCE_S = 600  # only ends a hang: jobs run at a low priority, so on a busy machine they take minutes


class LibraryClient(Client):
    def call(self, method, path, body=None, **headers):
        return self.ask(method, f"/library{path}", body, **headers)

    def begin(self, size, kind="video", name="a.mp4", key="k", **headers):
        return self.call("POST", "/entries", {"kind": kind, "name": name, "size": size, "key": key}, **headers)

    def put(self, entry, offset, data, **headers):
        return self.call("PUT", f"/entries/{entry}/file?offset={offset}", data, **headers)

    def send(self, data, kind="video", name="a.mp4"):
        entry = self.begin(len(data), kind, name).json["id"]
        for offset in range(0, len(data), 4_000_000):
            assert self.put(entry, offset, data[offset : offset + 4_000_000]).status == 200
        return entry

    def wait_for(self, entry, *states):
        deadline = time.monotonic() + PATIENCE_S
        while (found := self.call("GET", f"/entries/{entry}").json)["state"] not in states:
            assert found["state"] != "failed", found
            assert time.monotonic() < deadline, found
            time.sleep(0.02)
        return found


class LibraryBench(LibraryClient):
    def __init__(self, folder, paired=False, period_running=False):
        folder.mkdir(exist_ok=True)
        self.folder, self.referee = folder, Access(folder) if paired else None
        self.session = SimpleNamespace(
            folder=folder,
            settings=Settings(),
            match_recorder=MatchRecorder(folder, False),
            period_running=period_running,
        )
        self.mounted = mount_library(app := base_app({}, self.referee, []), self.session, self.referee)
        self._listener, self._server = create_server(("127.0.0.1", 0)), web_server(app)
        self._thread = threading.Thread(target=self._server.run, args=([self._listener],))
        self._thread.start()
        super().__init__(self._listener.getsockname()[1])

    def stored(self):
        return sorted(path.name for path in self.folder.glob("library/items/**/*"))

    def close(self):
        self._server.should_exit = True
        self._thread.join()
        self._listener.close()
        self.mounted.close()


def analysed(results, record, data_folder, day):
    """Write a made-up match as `analyze` would, and return its id in the library."""
    results.mkdir()
    write_table(results / "table.json", {"format": 1, "written": {"table.json": table_digest({"format": 1})}})
    write_evidence(results / "evidence.zip", MATCH, record.model_dump_json().encode(), {"call-0.mp4": MP4})
    write_reviewed_files(ResultFolder(results), ReviewedMatch(record, Review(), Words("en")), {})
    (folders := KnownFolders(data_folder)).remember(results, day)
    return next(name for name, known in folders.all().items() if known.path == results.resolve())
