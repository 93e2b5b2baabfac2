"""Options and the settings file, as people type and save them."""

import re
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.values.pitch import End
from rules.values.readings import Readings
from service.cli.options import read_settings
from service.failures import WrongUsage
from service.settings import Settings, parsers
from service.settings.keys import KEYS
from service.settings.text_files import decode_text

CLEAN = """format = 1

[table]
pitch = "1200x800"
camera_height = 1450

[teams]
home = "#c01020"  # the outer ring
away = "white"
home_name = "Città di Forlì"
home_end = "right"

[readings]
sure_sigmas = 3.5
lying_figures_count = false
"""
MEANT = Settings(
    pitch_mm=(1200, 800),
    camera_height_mm=1450,
    home=(192, 16, 32),
    away=(255, 255, 255),
    home_name="Città di Forlì",
    home_end=End.RIGHT,
    readings=Readings(sure_sigmas=3.5, lying_figures_count=False),
)
VARIANTS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "UTF-16, big-endian with no mark": CLEAN.encode("utf-16-be"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "capitals": CLEAN.upper().replace("CITTÀ DI FORLÌ", "Città di Forlì"),
    "no quotes": CLEAN.replace('"', ""),
    "curly quotes": re.sub('"(.*?)"', "\u201c\\1\u201d", CLEAN),
    "hard spaces": CLEAN.replace(" = ", "\u00a0=\u00a0"),
    "colons": CLEAN.replace(" = ", ": "),
    "hyphens": CLEAN.replace("_", "-"),
    "spaces in names": CLEAN.replace("_", " "),
    "no headings": re.sub(r"\[.*\]", "", CLEAN),
    "no format": CLEAN.replace("format = 1", ""),
    "units": CLEAN.replace("1200x800", "120 X 80 cm").replace("1450", "1,45m"),
    "a list": CLEAN.replace('"1200x800"', "[1200, 800]"),
    "a decimal comma": CLEAN.replace("3.5", "3,5"),
    "a blank value": CLEAN + "away_name =\n",
    "decomposed accents": CLEAN.replace("à", "a\u0300"),
}


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setenv("FLICKREF_HOME", str(tmp_path))
    return lambda text: (tmp_path / "settings.toml").write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_of_the_file_read_alike(save, variant):
    save(VARIANTS[variant])
    assert read_settings() == MEANT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Forlì", "Niccolò", "1;Åke;Weiß", "1°;N°;Rossi", "“Cantù”", "####\nCITTÀ", "È", ""])
def test_text_too_short_for_statistics_is_decoded_exactly(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("camera_height", "camera_hieght"), "is it camera_height?"),
        (CLEAN.replace("1200x800", "120x80"), "pitch: '120x80' in millimetres"),
        (CLEAN.replace("format = 1", "format = 2\nnovelty = 1"), "later flickref"),
        (CLEAN.replace("3.5", "1"), "from 2 up"),
        (CLEAN.replace("false", "maybe"), "neither true nor false"),
        (CLEAN.replace('"white"', '"white'), "line 9"),
        (CLEAN.replace('"white"', '"#C01020"'), "same colour"),
        (CLEAN.replace('"white"', '["white"]'), "not a list"),
        (CLEAN + "sure_sigmas = 4\n", "line 16, 'sure_sigmas = 4', repeats"),
        (CLEAN + "Pitch = '1000x700'\n", "pitch is given twice"),
        (CLEAN + "fps = 56\n", "--fps"),
        ("My table\n" + CLEAN, "line 1, 'My table'"),
        ("{\\rtf1 pitch}", "plain text"),
        (b"\x81\x8d\xff", "not text"),
        ("a = " + "[" * 5000, "nested"),
        ("#" * 200_000, "too large"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_faulty_file_is_named_with_its_cause(save, flickref, text, words):
    save(text)
    run = flickref("analyze", "any.jpg")
    assert (run.status, len(run.err.splitlines())) == (2, 1)
    assert "settings.toml" in run.err
    assert words in run.err


def test_flags_go_on_top_and_what_the_file_adds_is_said(save, capsys):
    save(CLEAN)
    settings = read_settings(pitch="1000x700", camera_height="Auto", home_end="left")
    assert (settings.pitch_mm, settings.camera_height_mm, settings.home_end) == ((1000, 700), None, End.LEFT)
    assert settings.away == MEANT.away
    assert "settings.toml: home, away, home_name, sure_sigmas, lying_figures_count." in capsys.readouterr().err


def test_what_the_command_prints_reads_back_the_same(save, flickref):
    save(CLEAN)
    printed = flickref("settings", "--away-name", 'The "B\\" team').out
    assert all(f"\n{field.name} = " in printed for field in fields(Readings))
    Path("other.toml").write_text(printed, encoding="utf-8")
    save("")
    assert read_settings() == Settings()
    assert read_settings(settings="other.toml") == Settings(**vars(MEANT) | {"away_name": 'The "B\\" team'})
    assert "no such file" in flickref("settings", "--settings", "missing.toml").err


@pytest.mark.parametrize(
    ("read", "value", "spellings"),
    [
        (
            parsers.pitch,
            (1200, 800),
            "1200x800|1200 X 800|800\u00d71200|120x80cm|120 CM x 80 CM|1,2 x 0,8 m|1.2m by 80cm",
        ),
        (parsers.pitch, (1200, 800), "1,200x800|1.200 x 800 mm|1 200*800|1200mmx800mm"),
        (parsers.pitch, (1219.2, 812.8), '48x32in|48" x 32"'),
        (parsers.camera_height, 1450, "1450|1450.0|1450 mm|145cm|1,45m|1.45 M|1,450|1,450 m|1.45 metres"),
        (parsers.fps, 29.97, "29.97|29,97|29.97 FPS|2997/100"),
        (parsers.slowed, 8, "8|8x|X8|8 times"),
        (parsers.seconds, 90.5, "90.5|90,5s|1:30.5|0:01:30,5|1m30.5s|1 MIN 30.5"),
        (parsers.seconds, 3720, "1:02:00|62:00|1h2m|62m"),
        (parsers.colour, (135, 206, 235), "skyblue|Sky Blue|sky-blue|#87CEEB|87ceeb"),
        (parsers.corners, ((0, 0), (90, 0), (90, 60), (-5, 60)), "0,0 90,0, 90,60 -5,60|(0,0);(90,0);(90,60);(-5,60)"),
    ],
)
def test_values_as_people_type_them(read, value, spellings):
    assert {text: read(text) for text in spellings.split("|")} == dict.fromkeys(spellings.split("|"), value)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ({"pitch": "120x80"}, "in centimetres, write 120x80cm"),
        ({"pitch": "120x80mm"}, "in centimetres, write 120x80cm"),
        ({"pitch": "1,2x0,8"}, "in metres, write 1.2x0.8m"),
        ({"pitch": "48x32"}, "in inches, write 48x32in"),
        ({"pitch": "1200x800cm"}, "in millimetres, write 1200x800mm"),
        ({"camera_height": "145"}, "in centimetres, write 145cm"),
        ({"camera_height": "250"}, "in centimetres, write 250cm"),
        ({"camera_height": "1,45"}, "in metres, write 1.45m"),
    ],
)
def test_an_implausible_value_is_told_its_likely_unit(flags, advice):
    with pytest.raises(WrongUsage, match=advice):
        read_settings(**flags)


@pytest.mark.parametrize("text", ["", "-5", "1:75", "1:2:3:4", "1h30", "soon", "nan"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match="not a time"):
        parsers.seconds(text)


@given(st.sampled_from(KEYS), st.text("0123456789.,x/ -+cmh:#é\"'", max_size=12))
def test_any_text_is_read_or_refused_under_its_flag(key, text):
    try:
        assert isinstance(read_settings(**{key.name: text}), Settings)
    except WrongUsage as refusal:
        assert str(refusal).startswith(key.flag)
