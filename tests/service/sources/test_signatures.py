"""Compares our calls, and the fake, with the real picamera2's source. It is parsed, since it loads only on a Pi."""

import ast
import inspect
import re
import sys
from contextlib import closing
from pathlib import Path

import pytest

from service.settings import Settings
from service.sources.cameras import pi, pi_callback

SOURCE = Path(sys.prefix) / "picamera2-source/picamera2"  # `make test` puts it there
CLASSES = {"Picamera2": "picamera2.py", "CompletedRequest": "request.py"}
OURS = (pi.__file__, pi_callback.__file__)


def real_members(name):
    """Each as its decorators and its signature. The last of a name is the one behind any overloads."""
    module = ast.parse((SOURCE / CLASSES[name]).read_text())
    body = next(node.body for node in module.body if getattr(node, "name", "") == name)
    members = {}
    for node in (node for node in body if isinstance(node, ast.FunctionDef)):
        decorators, names = [*map(ast.unparse, node.decorator_list)], [each.arg for each in node.args.args]
        if not any(each.endswith(".setter") for each in decorators):
            defaults = [inspect.Parameter.empty] * (len(names) - len(node.args.defaults)) + node.args.defaults
            kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
            listed = [inspect.Parameter(n, kind, default=d) for n, d in zip(names, defaults, strict=True)]
            members[node.name] = decorators, inspect.Signature(listed)
    return members


def public(fake):
    return {name: member for name, member in vars(fake).items() if not name.startswith("_")}


@pytest.mark.parametrize("name", CLASSES)
def test_the_fake_offers_nothing_that_the_real_one_lacks(rig, name):
    real = real_members(name)
    for member_name, member in public(getattr(rig.library, name)).items():
        decorators, signature = real[member_name]
        assert isinstance(member, property) == ("property" in decorators)
        assert isinstance(member, staticmethod) == ("staticmethod" in decorators)
        assert [*inspect.signature(getattr(member, "fget", member)).parameters] == [*signature.parameters]


def test_every_call_that_we_make_fits_the_real_signature(rig):
    made = set()

    def checked(name, method, signature):
        def call(*arguments, **named):
            if sys._getframe(1).f_code.co_filename in OURS:
                signature.bind(*arguments, **named)
                made.add(name)
            return method(*arguments, **named)

        return staticmethod(call) if isinstance(method, staticmethod) else call

    for name in CLASSES:
        fake, real = getattr(rig.library, name), real_members(name)
        constructor = {"__init__": fake.__init__} if name == "Picamera2" else {}
        for member_name, member in (public(fake) | constructor).items():
            if not isinstance(member, property):
                setattr(fake, member_name, checked(member_name, member, real[member_name][1]))
    with closing(pi.open_pi(0, Settings()).frames) as frames:
        next(frames)
    text = "".join(Path(each).read_text() for each in OURS)
    named = {*re.findall(r"(?:\bcamera|_camera|\brequest|camera_class)\.([a-z_]+)\b", text)}
    assert made == named - {"sensor_modes", "camera_controls", "post_callback"} | {"__init__"}


def test_the_keys_that_we_use_are_the_real_ones():
    source = (SOURCE / "picamera2.py").read_text()
    for key in ("Model", "Id", "output_size", "bit_depth", "crop_limits", "fps", "ScalerCrop", "SensorTimestamp"):
        assert re.search(f"['\"]{key}['\"]", source)
    assert "self.post_callback(req)" in source
