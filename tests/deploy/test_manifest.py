import hashlib
import json
import lzma
import subprocess
import sys

from tests.paths import ROOT


def manifest(*arguments):
    command = [sys.executable, ROOT / "deploy/image/manifest.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_manifest_describes_the_image_as_imager_checks_it(tmp_path):
    content = bytes(range(256)) * 5000
    (image := tmp_path / "flickref.img.xz").write_bytes(packed := lzma.compress(content, preset=0))
    listed = json.loads(manifest(image, "--published", "https://example.org/v1/").stdout)
    (entry,) = listed["os_list"]
    assert (entry["extract_size"], entry["extract_sha256"]) == (len(content), hashlib.sha256(content).hexdigest())
    assert (entry["image_download_size"], entry["image_download_sha256"]) == (
        len(packed),
        hashlib.sha256(packed).hexdigest(),
    )
    assert (entry["url"], entry["init_format"]) == ("https://example.org/v1/flickref.img.xz", "cloudinit-rpi")
    assert entry["devices"] == [tag for device in listed["imager"]["devices"] for tag in device["tags"]]
    image.write_bytes(packed[:-40])
    assert "as a whole .xz file" in manifest(image).stderr
