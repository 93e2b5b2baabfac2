"""`make demo` finds a wheel of every pinned dependency on Macs and on Windows. `make wheels` runs it."""

import pytest

from tests.platforms.wheels import DEPENDENCIES, pins, pip


@pytest.mark.parametrize(
    ("system", "machine", "platform", "python"),
    [
        ("darwin", "x86_64", "macosx_13_0_x86_64", "3.13"),
        ("darwin", "arm64", "macosx_14_0_arm64", "3.13"),
        ("win32", "AMD64", "win_amd64", "3.13"),
    ],
    ids=["intel mac", "apple silicon", "windows"],
)
def test_pip_resolves_binaries_alone(tmp_path, system, machine, platform, python):
    pip(["download"], tmp_path, python, [platform], pins(system, machine))
    assert len([*tmp_path.glob("*.whl")]) >= len(DEPENDENCIES)
