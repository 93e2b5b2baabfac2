"""Works the fake camera from outside its process."""

import json
import os
from pathlib import Path

from tests.paths import ROOT

FAKE = Path(__file__).with_name("fake")


class Rig:
    def __init__(self, folder, **world):
        self._path, self._world = folder / "camera.json", {}
        self.environment = {"FAKE_CAMERA": str(self._path), "PYTHONPATH": f"{FAKE}{os.pathsep}{ROOT}"}
        self.set(**world)

    def set(self, **world):
        self._world |= world
        draft = self._path.with_suffix(".draft")
        draft.write_text(json.dumps(self._world, default=str))
        draft.replace(self._path)
