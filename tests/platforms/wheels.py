"""Has pip fetch flickref's dependencies for another computer than this one."""

import subprocess
import sys
import tomllib

from packaging.requirements import Requirement

from tests.paths import ROOT

DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
TRIXIE_NUMPY = "numpy==2.2.4"  # apt's, which the installer keeps


def pins(system, machine):
    """Return the lines of constraints.txt that hold there. pip would apply their markers to this computer."""
    lines = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#"]
    there = {"sys_platform": system, "platform_machine": machine}
    return [f"{each.name}{each.specifier}" for each in lines if not each.marker or each.marker.evaluate(there)]


def pip(command, scratch, python, platforms, pinned, wanted=DEPENDENCIES):
    (scratch / "pins.txt").write_text("\n".join(pinned))
    options = ["--only-binary", ":all:", "--python-version", python, *(f"--platform={each}" for each in platforms)]
    arguments = [*command, "--quiet", *options, "--constraint", "pins.txt", *wanted]
    subprocess.run([sys.executable, "-m", "pip", *arguments], cwd=scratch, check=True)


def install_for_trixie(folder, machine, *extras):
    """Install into `folder` what the installer would on Trixie, and `extras`."""
    pinned = [TRIXIE_NUMPY if each.startswith("numpy==") else each for each in pins("linux", machine)]
    platforms = [f"manylinux2014_{machine}", *(f"manylinux_2_{minor}_{machine}" for minor in range(17, 42))]
    folder.mkdir(parents=True, exist_ok=True)
    command = ["install", "--no-compile", "--upgrade", "--target", "."]
    pip(command, folder, "3.13", platforms, pinned, [*DEPENDENCIES, *extras])


if __name__ == "__main__":
    install_for_trixie(ROOT / sys.argv[1], *sys.argv[2:])
