"""The quick `replace` stands in for the standard library's."""

import dataclasses

import pytest

from rules.values.copying import replace
from rules.values.position import Outline

BALL = Outline(1.0, 2.0, 11.0, 0.3)


def test_it_gives_what_the_standard_one_gives():
    assert replace(BALL, x=5.0) == dataclasses.replace(BALL, x=5.0) != BALL


def test_a_misspelt_field_is_refused_by_name():
    with pytest.raises(TypeError, match="Outline has no field raduis"):
        replace(BALL, x=5.0, raduis=9.0)
