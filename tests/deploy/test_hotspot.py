import shutil
import subprocess

import pytest

from tests.paths import ROOT

SCRIPT = ROOT / "deploy/hotspot.sh"
NMCLI = """#!/bin/sh
echo "$*" >>"$0.log"
[ "$(grep -c device "$0.log")" -ge {after} ] && printf '{later}' || printf '{first}'
"""


@pytest.mark.parametrize(
    ("first", "later", "started"),
    [
        ("wifi:connected", "wifi:connected", False),
        ("wifi:connecting (configuring)", "wifi:connected", False),
        ("wifi:disconnected", "wifi:disconnected", True),
        ("ethernet:connected\\nwifi:unavailable", "ethernet:connected\\nwifi:disconnected\\nwifi-p2p:connected", True),
        ("ethernet:connected", "ethernet:connected", False),
    ],
)
def test_the_hotspot_starts_only_when_no_wifi_is_joined(tmp_path, first, later, started):
    for name, text in {"nmcli": NMCLI.format(after=12, first=first, later=later), "sleep": "#!/bin/sh\n"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "grep").symlink_to(shutil.which("grep"))
    subprocess.run([SCRIPT], env={"PATH": str(tmp_path)}, check=True, capture_output=True)  # so no real nmcli is found
    assert ("connection up flickref-hotspot" in (tmp_path / "nmcli.log").read_text()) == started
