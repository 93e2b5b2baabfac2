"""Runs one of the helper's jobs, as root. Only the installer and systemd's units call it."""

from __future__ import annotations

import argparse
import os
import sys

from service.device.helper.host import HostSystem
from service.failures import Failure
from service.system.logs import start_logging
from service.system.terminal import print_error


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["boot", "serve", "install", "image"])
    job, host = parser.parse_args().job, HostSystem()
    start_logging()
    try:
        # Each job imports only what it needs, so that the one which stays running holds little.
        if job == "serve":
            from service.device.helper.controller import DeviceController
            from service.device.helper.server import serve_helper

            serve_helper(DeviceController(host))
        elif job == "boot":
            from service.device.helper.boot import boot

            boot(host)
        else:
            from service.device.helper import installation

            if job == "image":
                installation.prepare_image(host)
            else:
                sys.stdout.buffer.write(installation.install(host, os.environ).encode())
    except Failure as failure:
        print_error(str(failure))
        return failure.status
    return 0


if __name__ == "__main__":
    sys.exit(main())
