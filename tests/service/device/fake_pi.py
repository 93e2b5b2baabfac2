"""A Pi for the helper: a folder for its root, and a model of NetworkManager, iw and systemd. Nothing is run."""

import configparser
import socket
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from service.device.helper.boot import BOOT_FILE, boot
from service.device.helper.controller import DeviceController
from service.device.helper.host import CommandFailed, HostSystem
from service.device.helper.installation import prepare_image
from service.device.helper.network_files import PROFILES
from service.device.helper.server import answer_requests
from service.device.protocol import ActionRequest

HALL, HALL_PASSWORD = 'Sala "Città": <b>;', " it's a \\ $ecret #1"


class FakePi:
    """`routers` are the networks in range, each with its password. `on_air` is the profile in use."""

    def __init__(self, root):
        self.root, self.now, self.commands = root, 1000.0, []
        self.routers, self.clients, self.has_radio, self.cable = {}, 0, True, False
        self.radio_on, self.name, self.on_air, self._loaded = False, "raspberrypi", None, {}
        self.host, self.data = HostSystem(root, self._run), root / "var/lib/flickref"
        self.data.mkdir(parents=True)
        (root / "boot/firmware").mkdir(parents=True)
        self.host.write("usr/share/zoneinfo/iso3166.tab", "# code\tname\nGB\tBritain (UK)\nIT\tItaly\nMT\tMalta")
        prepare_image(self.host)

    def power_on(self, boot_file=None):
        if boot_file is not None:
            (self.root / BOOT_FILE).write_bytes(boot_file if isinstance(boot_file, bytes) else boot_file.encode())
        for path in self.root.glob("run/flickref/*"):
            path.unlink()
        self.on_air = None
        boot(self.host)
        return self.restart_helper()

    def restart_helper(self):
        self.controller = DeviceController(self.host, lambda: self.now)
        return self

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            self.now += 3
            if self.on_air and self.on_air["mode"] != "ap" and self.on_air["ssid"] not in self.routers:
                self.on_air = None  # and it does not come back by itself, as after a failed handshake
            self.controller.step()
        return self

    @property
    def status(self):
        return self.controller.handle(ActionRequest(action="status")).status

    @property
    def wifi(self):
        return self.on_air and (self.on_air["mode"], self.on_air["ssid"], self.on_air["psk"])

    @contextmanager
    def listening(self):
        """Serves the helper's socket, and gives its path."""
        with TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as listener:  # a short path
            listener.bind(path := str(Path(folder, "helper")))
            listener.listen()
            threading.Thread(target=answer_requests, args=(listener, self.controller), daemon=True).start()
            yield path
            listener.shutdown(socket.SHUT_RDWR)

    def _run(self, command):
        self.commands.append(" ".join(command))
        match [word for word in command if word not in ("--terse", "--no-block")]:
            case ["hostname"]:
                return f"{self.name}\n"
            case ["hostnamectl", "hostname", name]:
                self.name = name
                return ""
            case ["systemctl", *_] | ["iw", "reg", "set", _]:
                return ""
            case ["iw", "dev", "wlan0", "station", "dump"]:
                return "Station 02:00:00:00:00:01 (on wlan0)\n" * self.clients
            case ["nmcli", *arguments]:
                return self._nmcli(arguments)
        raise AssertionError(command)

    def _nmcli(self, arguments):
        match arguments:
            case ["connection", "reload"]:
                self._loaded = {each["uuid"]: each for each in map(_profile, (self.root / PROFILES).glob("[!.]*"))}
                self.on_air = self.on_air if self.on_air and self.on_air["uuid"] in self._loaded else None
            case ["radio", "wifi", "on"]:
                self.radio_on = True
            case ["--fields", "DEVICE,TYPE,STATE,CON-UUID", "device"]:
                state = f"connected:{self.on_air['uuid']}" if self.on_air else "disconnected:"
                radio = f"wlan0:wifi:{state if self.radio_on else 'unavailable:'}\n" * self.has_radio
                cable = "connected:1" if self.cable else "unavailable:"
                return f"eth0:ethernet:{cable}\np2p-dev-wlan0:wifi-p2p:disconnected:\n{radio}"
            case ["--fields", "UUID,TYPE,AUTOCONNECT", "connection", "show"]:
                rows = [f"{uuid}:802-11-wireless:{each['auto']}\n" for uuid, each in self._loaded.items()]
                return "".join(["1:802-3-ethernet:yes\n", *rows])
            case ["--fields", "SSID-HEX", "device", "wifi", "list"]:
                return "".join(f"{name.encode().hex().upper()}\n" for name in [*self.routers, "", *self.routers])
            case [*_, "802-11-wireless.ssid", "connection", "show", "uuid", uuid]:
                return self._loaded[uuid]["ssid"] + "\n"
            case ["connection", "down", "uuid", _]:
                self.on_air = None
            case ["--wait", _, "connection", "up", "uuid", uuid]:
                profile, self.on_air = self._loaded[uuid], None
                if not self.radio_on or (
                    profile["mode"] != "ap" and self.routers.get(profile["ssid"]) != profile["psk"]
                ):
                    self.now += 25
                    raise CommandFailed("Connection activation failed")
                self.on_air = profile
            case _:
                raise AssertionError(arguments)
        return ""


def _profile(path):
    (file := configparser.ConfigParser(interpolation=None)).read(path, "utf-8")
    psk = file.get("wifi-security", "psk", fallback="")
    return {
        "uuid": file["connection"]["uuid"],
        "auto": "no" if file["connection"].get("autoconnect") == "false" else "yes",
        "mode": file["wifi"]["mode"],
        "ssid": bytes(map(int, file["wifi"]["ssid"].split(";")[:-1])).decode(),
        "psk": "\\".join(part.replace("\\s", " ") for part in psk.split("\\\\")),
    }
