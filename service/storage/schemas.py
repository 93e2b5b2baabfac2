"""The shapes of calls, pitches and tables as JSON. Lengths are in millimetres, and times in seconds."""

from __future__ import annotations

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from rules.values.calls import Kind, Query, Restart, Sanction
from rules.values.judgement import Verdict
from rules.values.position import Team


class CallRecord(TypedDict):
    t: float
    decided: float
    kind: Kind
    verdict: Verdict
    team: Team | None
    restart: Restart | None
    taker: Team | None
    sanction: Sanction | None
    figure: int | None
    x: float
    y: float
    query: Query | None
    rule: str
    text: str


class LineRecord(TypedDict):
    width: float
    stations: list[float]
    middles: list[float]
    sigmas: list[float]


class PitchRecord(TypedDict):
    length: float
    width: float
    scale_sigma: float
    goal_lines: dict[str, LineRecord | None]  # by end
    shooting_lines: dict[str, LineRecord | None]
    touchlines: dict[str, LineRecord | None]  # by side
    centre_line: LineRecord | None
    markings: dict[str, float | None]
    goals: dict[str, dict[str, float] | None]


class CameraRecord(TypedDict):
    size_px: list[int]
    focal_px: float
    centre_px: list[float]
    rotation: list[float]
    position: list[float]
    distortion: list[float]
    stretch: list[float]


class FitRecord(TypedDict):
    residual_px: float
    place_sigma: float
    height_sigma: float
    height_from: str
    size_from: str
    partial: bool


class TableRecord(TypedDict):
    format: int
    corners_px: list[list[float]]
    camera: CameraRecord
    pitch: PitchRecord
    fit: FitRecord
    warnings: list[str]
