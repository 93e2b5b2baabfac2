"""Runs one of the ONNX networks."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import models  # isort: skip  # it must precede ONNX Runtime

import numpy as np
import onnxruntime

from vision.detection.sampling import Singles
from vision.frame import Pixels


class Network:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the work is small, and the other cores capture and serve
        options.enable_cpu_mem_arena = path.stem != "detector"  # its whole-table pass would set the memory for good
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    @staticmethod
    @cache
    def named(name: str) -> Network:
        return Network(Path(models.__file__).with_name(f"{name}.onnx"))

    def run(self, pictures: Pixels, **others: Singles) -> Singles:
        return np.asarray(self._session.run(None, {"pictures": pictures, **others})[0], np.float32)
