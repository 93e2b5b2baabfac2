"""Runs the desk's own Mosquitto. It is restarted if it dies, and ends with the desk, however that ends."""

from __future__ import annotations

import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path

from service.desk.protocol.messages import LARGEST_PAYLOAD
from service.desk.protocol.mqtt_client import log
from service.failures import Failure, WrongUsage, cause
from service.storage.file_store import write_whole

EXTRA_PATHS = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin")  # seldom on a user's PATH
MISSING = (
    "Mosquitto is not installed. On Debian, Ubuntu or Raspberry Pi OS: sudo apt install mosquitto. "
    "On macOS: brew install mosquitto. Or give another machine's with --broker HOST"
)
START_S = 10.0
PORT_WAIT_S = 2.0  # the broker of a desk that was just killed takes a moment to go
RESTART_S = 0.5
# The shell becomes the broker, and leaves behind a watcher that ends it when the desk's end of the pipe closes.
EXIT_WITH_PARENT = 'exec 3<&0; (read line <&3; kill $$ 2>/dev/null) & exec "$@" </dev/null 3<&-'
CONFIG = """listener {port} {host}
allow_anonymous false
{accounts}
use_username_as_clientid true
max_packet_size {packet}
set_tcp_nodelay true
pid_file mosquitto.pid
user {user}
"""
# From Mosquitto 2.1 the two files are read by plug-ins, and 3.0 is to drop the options that 2.0 has for them.
ACCOUNT_FILES = {"password_file": "passwords", "acl_file": "acl"}
# Under the prefix at which Mosquitto is installed.
PLUGIN_FOLDERS = ("lib", "lib64", "lib/*-linux-*", "lib/mosquitto", "lib/*-linux-*/mosquitto")


def account_options(program: str) -> str:
    """Return the lines that name the accounts' files, in the form that this Mosquitto wants."""
    prefix, lines = Path(program).resolve().parent.parent, []
    for option, file in ACCOUNT_FILES.items():
        plugins = [path for folder in PLUGIN_FOLDERS for path in prefix.glob(f"{folder}/mosquitto_{option}.so")]
        lines += [f"global_plugin {plugins[0]}", f"plugin_opt_{option} {file}"] if plugins else [f"{option} {file}"]
    return "\n".join(lines)


def find_mosquitto() -> str:
    program = shutil.which("mosquitto", path=os.pathsep.join([*os.get_exec_path(), *EXTRA_PATHS]))
    if os.name != "posix":
        raise WrongUsage("on this system the desk cannot start Mosquitto: run one, and give its address with --broker")
    if not program:
        raise Failure(MISSING)
    return os.path.abspath(program)  # noqa: PTH100


class Broker:
    def __init__(self, folder: Path, host: str, port: int) -> None:
        self._program, self._folder, self._host, self.port = find_mosquitto(), folder, host, port
        self.address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self._closing, self._lock = threading.Event(), threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Start Mosquitto, and wait until it listens. The accounts must already have been written."""
        self._require_port()
        # As root it would otherwise become a user who cannot read its passwords. Anyone else it leaves as they are.
        settings = CONFIG.format(
            port=self.port,
            host=self._host,
            packet=4 * LARGEST_PAYLOAD,
            user="root",
            accounts=account_options(self._program),
        )
        write_whole(self._folder / "mosquitto.conf", settings.encode())
        (self._folder / "mosquitto.log").unlink(missing_ok=True)
        process, until = self._spawn(), time.monotonic() + START_S
        while not self._is_listening():
            if process.poll() is not None or time.monotonic() > until:
                output = (self._folder / "mosquitto.log").read_text(errors="replace").strip().splitlines()
                raise Failure(f"Mosquitto did not start: {output[-1] if output else 'it gave no reason'}")
            time.sleep(0.02)
        threading.Thread(target=self._supervise, args=(process,), name="broker", daemon=True).start()

    def reload(self) -> None:
        """Make Mosquitto read the accounts again, and disconnect clients whose passwords have changed."""
        if process := self._process:
            process.send_signal(signal.SIGHUP)

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            if process := self._process:
                process.communicate()

    def _spawn(self) -> subprocess.Popen[bytes]:
        command = ["/bin/sh", "-c", EXIT_WITH_PARENT, "sh", self._program, "-c", "mosquitto.conf"]
        with (self._folder / "mosquitto.log").open("ab") as output:
            self._process = subprocess.Popen(
                command, cwd=self._folder, stdin=subprocess.PIPE, stdout=output, stderr=output, start_new_session=True
            )
        return self._process

    def _supervise(self, process: subprocess.Popen[bytes]) -> None:
        while True:
            process.wait()
            with self._lock:
                if self._closing.is_set():
                    return
                if process.stdin:
                    process.stdin.close()
            log.warning("Mosquitto has stopped, and is being started again")
            time.sleep(RESTART_S)
            with self._lock:
                try:
                    process = process if self._closing.is_set() else self._spawn()
                except OSError as error:
                    log.warning("Mosquitto cannot be started: %s", cause(error))

    def _require_port(self) -> None:
        family, until = socket.AF_INET6 if ":" in self._host else socket.AF_INET, time.monotonic() + PORT_WAIT_S
        while True:
            try:
                socket.create_server((self._host, self.port), family=family).close()
                return
            except OSError as error:
                if time.monotonic() > until:
                    why = os.strerror(error.errno or 0).lower()
                    raise WrongUsage(f"the broker cannot have port {self.port} ({why}): try --broker-port") from error
                time.sleep(0.1)

    def _is_listening(self) -> bool:
        with socket.socket(socket.AF_INET6 if ":" in self.address else socket.AF_INET) as probe:
            return probe.connect_ex((self.address, self.port)) == 0
