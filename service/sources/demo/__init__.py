"""The clip that `flickref demo` plays. It is synthetic: ray-traced, not filmed."""

from pathlib import Path

from service.settings import Settings

CLIP = Path(__file__).with_name("synthetic-passage.mp4")
SETTINGS = Settings(pitch_mm=(1180, 760), camera_height_mm=1350, home=(255, 192, 203), away=(0, 0, 255))
