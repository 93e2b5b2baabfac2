"""Films any stretch of a simulated game: python -m simulation.filming SEED FROM_S TO_S VIDEO"""

from __future__ import annotations

import argparse
import cmath
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from random import Random

import av

from simulation.bodies import SIDES, Bodies
from simulation.game import SimulatedGame
from simulation.history import History
from simulation.physics import BALL, KEEPERS, SPARES, team_of
from simulation.studio import Actor, Point, Studio
from vision.frame import Pixels

FINGERTIP_MM = 14.0  # above the cloth
FPS = 30


def film(
    history: History, bodies: Bodies, stage: Studio, from_s: float, to_s: float, fps: float
) -> Iterator[tuple[float, Pixels]]:
    """Yield RGB frames with their times from the stretch's start. Each arm comes straight from its player's side."""

    def piece_at(piece: int, lying: bool, t: float) -> Point | None:
        _, place, height, is_lying = history.at(piece, from_s + t)
        return (place.real, place.imag, height) if place is not None and is_lying == lying else None

    def hand_at(team: str, t: float) -> Point | None:
        pose = bodies.pose(team, from_s + t)
        return (pose.fingertip.real, pose.fingertip.imag, FINGERTIP_MM) if pose else None

    parts = {BALL: "ball"} | dict.fromkeys(KEEPERS.values(), "keeper") | dict.fromkeys(SPARES.values(), "spare")
    actors = [
        Actor(parts.get(piece) or team_of(piece), partial(piece_at, piece, lying), lying)
        for piece in history.samples
        for lying in (False, True)[: 1 + (piece not in parts)]
    ]
    actors += [Actor("hand", partial(hand_at, team), from_angle=cmath.phase(side * 1j)) for team, side in SIDES.items()]
    return stage.film(actors, to_s - from_s, fps)


def write_video(path: Path, frames: Iterable[tuple[float, Pixels]], stage: Studio, fps: int) -> None:
    """Write the frames as H.264. The file appears only when it is whole."""
    draft = path.with_suffix(".part.mp4")
    with av.open(str(draft), "w") as container:
        stream = container.add_stream("libx264", rate=fps, options={"crf": "20", "preset": "ultrafast"})
        stream.width, stream.height = stage.camera.size_px
        for _, picture in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int, help="of the game, and of its cloth, kit and light")
    parser.add_argument("from_s", type=float)
    parser.add_argument("to_s", type=float)
    parser.add_argument("video", type=Path)
    options = parser.parse_args()
    if not 0 <= options.from_s < options.to_s:
        parser.error("the stretch must start at 0 s or later, and end after it starts")
    history, stage = SimulatedGame(options.seed, options.to_s).table.history, Studio.build(options.seed)
    frames = film(history, Bodies(history, Random(options.seed)), stage, options.from_s, options.to_s, FPS)
    write_video(options.video, frames, stage, FPS)


if __name__ == "__main__":
    main()
