"""A clean Debian root, and systemd-nspawn to run commands in it or to boot it.

It is booted with a network of its own that has only loopback, so nothing is announced and no hotspot can start.
"""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

SUITE = os.environ.get("SUITE", "trixie")
PASSED_ON = ("http_proxy", "https_proxy", "no_proxy", "PIP_INDEX_URL")
ASK = "import sys, urllib.request as u; print(u.urlopen('http://127.0.0.1/' + sys.argv[1], timeout=30).read().decode())"


def bootstrap(path, suite=SUITE):
    """Make a root. DEBIAN_ROOT may name one that debootstrap has made before, which is then copied."""
    if made := os.environ.get("DEBIAN_ROOT"):
        subprocess.run(["cp", "--archive", f"{made}/.", path], check=True)
    else:
        included = "--include=systemd,systemd-sysv,dbus,ca-certificates,hostname"
        subprocess.run(["debootstrap", "--variant=minbase", included, suite, path], check=True, capture_output=True)
    (path / "etc/hosts").write_bytes(Path("/etc/hosts").read_bytes())
    (path / "etc/hostname").write_text("raspberrypi\n")
    (path / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")  # packages may start nothing
    (path / "usr/sbin/policy-rc.d").chmod(0o755)
    path.chmod(0o755)
    return Root(path)


class Root:
    def __init__(self, path):
        self.path, self.init = path, None
        self._spawn = ["systemd-nspawn", "--quiet", "--register=no", "--keep-unit", "--link-journal=no", "-D", path]

    def run(self, *command, check=True, **variables):
        variables |= {name: os.environ[name] for name in PASSED_ON if name in os.environ} | {"PIP_CERT": "/host.crt"}
        variables["PATH"] = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
        command = ["env", "-i", "-C", "/root", *(f"{name}={value}" for name, value in variables.items()), *command]
        enter = ["nsenter", "--all", "--target", str(self.init)] if self.init else [*self._spawn, "--pipe"]
        done = subprocess.run([*enter, *command], capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0 or not check, done.stdout + done.stderr
        return done

    def install(self, *options, **how):
        return self.run("/src/deploy/install.sh", *options, **how)

    def mask(self, *units):
        for unit in units:
            (self.path / "etc/systemd/system" / unit).symlink_to("/dev/null")

    def read(self, name):
        return (self.path / name).read_text()

    def unit(self, name):
        return self.run("systemctl", "show", "--value", "--property", name, "flickref").stdout.strip()

    def ask(self, route):
        done = self.run("python3", "-c", ASK, route, check=False)
        return done.stdout if done.returncode == 0 else None

    def status(self):
        return json.loads(self.ask("api/v1/state") or "{}").get("status", {})

    @contextmanager
    def booted(self):
        command = [*self._spawn, "--boot", "--private-network", "--console=passive"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL) as container:
            try:
                children = Path(f"/proc/{container.pid}/task/{container.pid}/children")
                names = lambda: {Path(f"/proc/{pid}/comm").read_text(): pid for pid in children.read_text().split()}  # noqa: E731
                self.init = until(lambda: names().get("systemd\n"))
                yield container
            finally:
                self.init = None
                container.terminate()


def until(look, seconds=180):
    end = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < end
        time.sleep(1)
    return found
