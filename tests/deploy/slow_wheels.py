"""Every run-time dependency has a wheel for a Pi, at the installer's versions. `make wheels` runs it."""

import subprocess
import sys
import tomllib

import pytest

from tests.paths import ROOT


@pytest.mark.parametrize(
    ("python", "numpy", "glibc"), [("3.11", "1.24.2", 36), ("3.13", "2.2.4", 41)], ids=["bookworm", "trixie"]
)
def test_pip_resolves_binaries_alone_for_aarch64(tmp_path, python, numpy, glibc):
    script = f'TREE="$1"; . "$TREE/deploy/parts/program.sh"; constraints {numpy}'
    (tmp_path / "pins.txt").write_bytes(subprocess.check_output(["bash", "-c", script, "-", ROOT]))
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    platforms = ["manylinux2014_aarch64", *(f"manylinux_2_{minor}_aarch64" for minor in range(17, glibc + 1))]
    options = ["--only-binary", ":all:", "--python-version", python, *(f"--platform={each}" for each in platforms)]
    command = [sys.executable, "-m", "pip", "download", "--quiet", *options, "--constraint", "pins.txt", *wanted]
    subprocess.run(command, cwd=tmp_path, check=True)
    wheels = [path.name for path in tmp_path.glob("*.whl")]
    assert len(wheels) >= len(wanted) and any(name.startswith(f"numpy-{numpy}-") for name in wheels)
    assert all(name.endswith(("aarch64.whl", "none-any.whl")) for name in wheels)
