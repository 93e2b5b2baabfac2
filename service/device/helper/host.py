"""The operating system, as the helper uses it: its files and its commands."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from service.failures import Failure, cause

COMMAND_TIMEOUT_S = 60


class CommandFailed(Failure):
    """A system command is missing, has failed or has hung."""


def run_command(command: Sequence[str]) -> str:
    """Run a command with no shell, and return its output. Anyone may read a command line, so pass no secret."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            timeout=COMMAND_TIMEOUT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CommandFailed(f"{command[0]}: {cause(error)}") from error
    if done.returncode:
        raise CommandFailed(f"{' '.join(command)}: {done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class HostSystem:
    root: Path = Path("/")
    runner: Callable[[Sequence[str]], str] = run_command

    def run(self, *command: str) -> str:
        return self.runner(command)

    def read(self, name: str) -> str:
        """Return a file's text without its last line end, or nothing if there is no such file."""
        try:
            return (self.root / name).read_text("utf-8").removesuffix("\n")
        except FileNotFoundError:
            return ""

    def write(self, name: str, text: str, mode: int = 0o600) -> bool:
        """Make a file hold the text and a line end, and return whether it has changed."""
        if self.exists(name) and self.read(name) == text:
            return False
        replace_file(self.root / name, f"{text}\n".encode(), mode)
        return True

    def exists(self, name: str) -> bool:
        return (self.root / name).exists()

    def remove(self, name: str) -> None:
        if self.exists(name):
            (self.root / name).unlink()
            _sync_folder((self.root / name).parent)

    def countries(self) -> tuple[str, ...]:
        lines = self.read("usr/share/zoneinfo/iso3166.tab").splitlines()
        return tuple(line[:2] for line in lines if line and not line.startswith("#"))


def replace_file(path: Path, data: bytes, mode: int) -> None:
    """Write a file whole or not at all, and so that it outlasts a power cut: a table is switched off at the plug."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
