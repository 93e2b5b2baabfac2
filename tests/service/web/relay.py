"""A network between the browser and a server on loopback, which a test can cut."""

import socket
import threading
from contextlib import suppress

from tests.service.web.table_bench import HOST


class Relay:
    """While `down`, nothing passes and nothing is refused, as when Wi-Fi fades. A link used then stays dead."""

    def __init__(self, port):
        self.down, self._port, self._links = False, port, []
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=128)
        self.url = f"http://{HOST}:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                pair = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
                self._links += pair
                dead = threading.Event()
                for source, sink in (pair, pair[::-1]):
                    threading.Thread(target=self._copy, args=(source, sink, dead), daemon=True).start()

    def _copy(self, source, sink, dead):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.down:
                    dead.set()
                if not dead.is_set():
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def close(self):
        for each in (self._listener, *self._links):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
