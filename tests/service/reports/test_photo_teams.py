"""With no options, a photo's teams are known only by their colours."""

import json
from unittest import mock

import pytest
from PIL import Image

from service.analysis import run
from service.reports.teams import colour_word
from service.storage.evidence import PHOTO, open_evidence


@pytest.mark.parametrize("degrees", [0, 180])  # home is guessed from the ends, so each team is home once
def test_the_terminal_names_home_by_the_colour_that_the_page_does(flickref, moments, tmp_path, degrees):
    Image.open(moments.shootable).rotate(degrees).save(photo := tmp_path / "photo.jpg", quality=95)
    with mock.patch.object(run, "describe_verdicts", wraps=run.describe_verdicts) as described:
        assert flickref("analyze", photo, "--out", tmp_path / "out").status == 0
    with open_evidence(tmp_path / "out/evidence.zip") as evidence:
        home = colour_word(json.loads(evidence[PHOTO])["colours"]["home"])
    assert described.call_args.args[2] == home  # as in "if red attacks the left"
