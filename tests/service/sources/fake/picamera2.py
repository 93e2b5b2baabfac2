"""A strict stand-in for picamera2, with the real one's traps. It films a clip.

FAKE_CAMERA names a JSON file, which is read again for every frame so that a test can pull the plug. See USUAL.
"""

import json
import math
import os
import threading
import time
from pathlib import Path

import av
import cv2
import numpy as np

USUAL = {
    "clip": None,  # the whole view. With none, a red half and a blue half
    "model": "imx708",  # None for no camera
    "playing": False,  # or else it holds its picture
    "loop": False,
    "silent": False,
    "stop_hangs": False,
    "busy": False,
    "no_heap": False,  # its constructor fails after it has acquired the camera
    "no_memory": False,
    "sharp_at": None,  # the lens position that is in focus. With none, there is no focus motor
    "lowest_dioptres": -3.0,  # 0 with the system's own tuning file
    "zoomed": False,  # as in HDR or on old firmware: the middle of the view, whatever was asked
    "light_us": 6000,  # the exposure that the table needs at a gain of 1
    "flicker": 0.0,  # of lamps on 50 Hz mains
    "lockstep": False,  # time waits for whoever takes the frames
    "stamps": None,  # a file to which the uptime of each playing's first frame is added
}
# Size, bits, frames a second, and the part of the sensor.
MODES = {
    "imx708": [
        ((1536, 864), 10, 120.13, (768, 432, 3072, 1728)),
        ((2304, 1296), 10, 56.03, (0, 0, 4608, 2592)),
        ((4608, 2592), 10, 14.35, (0, 0, 4608, 2592)),
    ],
    "imx477": [
        ((1332, 990), 10, 120.05, (696, 528, 2664, 1980)),
        ((2028, 1080), 12, 50.03, (0, 440, 4056, 2160)),
        ((2028, 1520), 12, 40.01, (0, 0, 4056, 3040)),
        ((4056, 3040), 12, 10.0, (0, 0, 4056, 3040)),
    ],
    "imx296": [((1456, 1088), 10, 60.38, (0, 0, 1456, 1088))],
    "imx219": [
        ((640, 480), 10, 103.33, (1000, 752, 1280, 960)),
        ((1640, 1232), 10, 41.85, (0, 0, 3280, 2464)),
        ((1920, 1080), 10, 47.57, (680, 692, 1920, 1080)),
        ((3280, 2464), 10, 21.19, (0, 0, 3280, 2464)),
    ],
}
CONTROLS = {
    "ExposureTime": (26, 220_000, 20_000),
    "AnalogueGain": (1.12, 16.0, 1.0),
    "AeFlickerMode": (0, 1, 0),
    "AeFlickerPeriod": (100, 1_000_000, None),
    "AwbEnable": (False, True, None),
    "ColourGains": (0.0, 32.0, None),
    "FrameDurationLimits": (8_000, 220_000_000, 33_333),
    "NoiseReductionMode": (0, 4, 0),
    "Sharpness": (0.0, 16.0, 1.0),
}
FOCUS = {"AfMode": (0, 2, 0), "LensPosition": (0.0, 15.0, 1.0)}
ORDERS = {"RGB888": "bgr24", "BGR888": "rgb24", "XRGB8888": "bgra", "XBGR8888": "rgba"}  # the names are reversed
CONTROL_LAG = 4  # frames
MAX_SLEW = 1.5  # dioptres a frame
LENS_LAG = 3  # frames by which the picture follows the position in the metadata
BLUR_PX = 4.5  # across, for each dioptre
BREATHING = 0.005  # the change of scale for each dioptre
READOUT_S = 0.0173
opened = []  # every camera of this process


def _world():
    return USUAL | json.loads(Path(os.environ["FAKE_CAMERA"]).read_text())


def _opened(clip):
    file = av.open(clip)
    file.streams.video[0].codec_context.thread_count = 1
    return file


class CompletedRequest:
    def __init__(self, array, metadata):
        self._array, self._metadata, self._held = array, metadata, True

    def make_array(self, name):
        assert self._held and name == "main"
        return self._array

    def get_metadata(self):
        assert self._held
        return dict(self._metadata)


class Picamera2:
    @staticmethod
    def global_camera_info():
        model = _world()["model"]
        webcam = {"Model": "HD Webcam", "Id": "/base/axi/usb@200000-1:1.0-046d:085c", "Num": 1}
        return [webcam, {"Model": model, "Id": f"/base/axi/i2c@88000/{model}@1a", "Num": 0}][: 2 if model else 1]

    def __init__(self, camera_num=0, verbose_console=None, tuning=None, allocator=None):
        self._model = self.global_camera_info()[camera_num]["Model"]
        if _world()["busy"] or any(each._open for each in opened):
            cause = RuntimeError("Failed to acquire camera: Device or resource busy")
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        self._modes = MODES[self._model.split("_")[0]]
        self._open, self._started, self._config, self._thread = True, False, {}, None
        self._controls, self._coming, self.post_callback = {}, [], None
        opened.append(self)
        if _world()["no_heap"]:
            raise RuntimeError("Could not open any dmaHeap device")

    @property
    def camera_controls(self):
        return CONTROLS | ({} if _world()["sharp_at"] is None else FOCUS)

    @property
    def sensor_modes(self):
        self.configure(self.create_video_configuration())  # as the real one does, spoiling any earlier configuration
        return [dict(zip(("size", "bit_depth", "fps", "crop_limits"), mode, strict=True)) for mode in self._modes]

    def create_video_configuration(
        self, main={}, lores=None, raw={}, transform=None, colour_space=None, buffer_count=6,  # noqa: B006
        controls={}, display="main", encode="main", queue=True, sensor={}, use_case="video",  # noqa: B006
    ):  # fmt: skip
        if set(main) - {"size", "format"} or set(sensor) - {"output_size", "bit_depth"}:
            raise ValueError("Bad key")
        return {
            "main": {"format": "XBGR8888", "size": (1280, 720)} | main,
            "controls": {"NoiseReductionMode": 1, "FrameDurationLimits": (33333, 33333)} | controls,
            "sensor": sensor,
            "buffer_count": buffer_count,
        }

    def configure(self, camera_config=None):
        if self._started:
            raise RuntimeError("Camera must be stopped before configuring")
        if _world()["no_memory"]:
            raise OSError(12, os.strerror(12))
        main, sensor = dict(camera_config["main"]), camera_config["sensor"]
        width, height = sensor.get("output_size", main["size"])
        fitting = [mode for mode in self._modes if mode[0][0] >= width and mode[0][1] >= height]
        size, bits, self._most_fps, self._crop = fitting[0]  # the smallest that will do, though it be a crop
        if _world()["zoomed"]:
            self._crop = self._modes[0][3]
        main["stride"] = -(-main["size"][0] // 128) * 128
        self._config = camera_config | {"main": main, "sensor": {"output_size": size, "bit_depth": bits}}
        self._controls, self._coming = {}, []
        self.set_controls(camera_config["controls"])

    def camera_configuration(self):
        return self._config

    def set_controls(self, controls):
        for name, value in controls.items():
            if name not in self.camera_controls:
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
            if name in ("ExposureTime", "AfMode", "NoiseReductionMode") and type(value) is not int:
                raise TypeError(f"{name} takes an int")
        if self._started:
            assert threading.current_thread() is self._thread, "set from another thread, a control may be lost"
            self._coming.append((self._count + CONTROL_LAG, dict(controls)))
        else:
            self._controls |= controls

    def start(self, config=None, show_preview=False):
        assert self._open and self._config and config is None
        self._period_s = max(self._controls["FrameDurationLimits"][0] / 1e6, 1 / self._most_fps)  # clamped, silently
        self._started, self._zero, self._count, self._metered_us = True, time.monotonic(), 0, 1000.0
        self._file, self._film, self._ahead, self._film_s = None, None, None, 0.0
        self._picture = self._fitted(self._next_picture(_world()))
        self._lens, self._defocused = [self._controls.get("LensPosition", 1.0)] * LENS_LAG, (None, None, None)
        self._thread = threading.Thread(target=self._stream, daemon=True)
        self._thread.start()

    def stop(self):
        if self._started and _world()["stop_hangs"]:
            threading.Event().wait()
        self._started = False
        if self._thread:
            self._thread.join()

    def close(self):
        self.stop()
        self._open = False

    def _stream(self):
        """After a stall libcamera stops for good, and tells Python nothing."""
        while self._started and not (world := _world())["silent"] and world["model"]:
            if world["lockstep"] and len(getattr(self.post_callback, "waiting", ())) > 1:
                time.sleep(0.002)
                continue
            request = self._expose(world)
            if self.post_callback:
                self.post_callback(request)
            request._held = False

    def _expose(self, world):
        """Frames wait in the buffers for a late callback. Only those that find no buffer are lost."""
        newest = 0 if world["lockstep"] else int((time.monotonic() - self._zero) / self._period_s)
        count = max(self._count + 1, newest - self._config["buffer_count"] + 1)
        passed, self._count = count - self._count, count
        taken_at = self._zero + count * self._period_s
        while self._coming and self._coming[0][0] <= count:
            self._controls |= self._coming.pop(0)[1]
        if world["clip"] and self._file is None:  # the camera has been aimed at the table
            self._picture = self._fitted(self._next_picture(world))
        if world["playing"] and world["clip"]:
            self._wind(world, passed * self._period_s, taken_at)
        wanted = max(self._controls.get("LensPosition", 1.0), world["lowest_dioptres"])
        self._lens = [*self._lens[1:], float(np.clip(wanted, self._lens[-1] - MAX_SLEW, self._lens[-1] + MAX_SLEW))]
        exposure_us, gain = self._meter(world)
        array = self._develop(world, (exposure_us * gain / world["light_us"]) ** 0.45, exposure_us, taken_at)
        time.sleep(0 if world["lockstep"] else max(taken_at - time.monotonic(), 0))
        automatic = self._controls.get("AwbEnable", True)
        metadata = {
            "SensorTimestamp": round(taken_at * 1e9),
            "ExposureTime": exposure_us,
            "AnalogueGain": gain,
            "DigitalGain": 1.0,
            "ColourGains": (2.1 - 0.7**count, 1.7) if automatic else self._controls["ColourGains"],
            "ScalerCrop": self._crop,
        }
        return CompletedRequest(
            array, metadata | ({} if world["sharp_at"] is None else {"LensPosition": self._lens[-1]})
        )

    @property
    def _stride(self):
        return self._config["main"]["stride"]

    def _meter(self, world):
        """Left to itself, it takes some frames to settle, and prefers a long exposure to any gain."""
        self._metered_us += 0.4 * (world["light_us"] - self._metered_us)
        exposure_us = self._controls.get("ExposureTime") or min(self._metered_us, 1e6 * self._period_s)
        exposure_us = int(min(exposure_us, 1e6 * self._period_s) // 13 * 13)  # whole rows
        return exposure_us, self._controls.get("AnalogueGain") or min(max(self._metered_us / exposure_us, 1.0), 16.0)

    def _next_picture(self, world):
        if world["clip"] is None:
            rgb = np.zeros((72, 128, 3), np.uint8)
            rgb[:, :64, 0] = rgb[:, 64:, 2] = 200
            return av.VideoFrame.from_ndarray(rgb, "rgb24").reformat(format="yuv420p", dst_colorspace="itu709")
        if self._film is None:
            self._file = self._file or _opened(world["clip"])
            self._file.seek(0)
            self._film = self._file.decode(video=0)
        return next(self._film, None)

    def _wind(self, world, by_s, taken_at):
        if self._film_s == 0 and world["stamps"]:
            with Path(world["stamps"]).open("a") as stamps:
                print(taken_at - by_s, file=stamps)
        self._film_s, shown = self._film_s + by_s, None
        while (picture := self._ahead or self._next_picture(world)) and picture.time < self._film_s + 0.004:
            shown, self._ahead = picture, None
        self._ahead = picture
        if picture is None and world["loop"]:
            self._film, self._film_s = None, 0.0
        if shown:
            self._picture = self._fitted(shown)

    def _fitted(self, picture):
        """Its planes, cropped as the sensor is and scaled to the stream."""
        (width, height), (x, y, across, down) = self._config["main"]["size"], self._crop
        _, _, whole_across, whole_down = self._modes[-1][3]
        planes = []
        for plane, part in zip(picture.planes, (1, 2, 2), strict=True):
            pixels = np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]
            rows = slice(y * plane.height // whole_down, (y + down) * plane.height // whole_down)
            pixels = pixels[rows, x * plane.width // whole_across : (x + across) * plane.width // whole_across]
            size = width // part, height // part
            planes.append(pixels if pixels.shape[::-1] == size else cv2.resize(pixels, size))
        return planes

    def _through_lens(self, world):
        """Luma is blurred about as a disc of BLUR_PX would blur it, and its scale changes with the focus."""
        if world["sharp_at"] is None:
            return self._picture
        error, (luma, *chroma) = self._lens[0] - world["sharp_at"], self._picture
        if self._defocused[0] != error or self._defocused[1] is not luma:
            middle = np.divide(luma.shape[::-1], 2)
            zoom = cv2.getRotationMatrix2D(middle, 0, 1 + BREATHING * error)
            zoomed = cv2.warpAffine(
                luma, zoom, luma.shape[::-1], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
            )
            sigma = math.hypot(BLUR_PX * error / 4, 0.5)
            self._defocused = error, luma, cv2.GaussianBlur(zoomed, (0, 0), sigma)
        return [self._defocused[2], *chroma]

    def _develop(self, world, brightness, exposure_us, taken_at):
        (width, height), form = self._config["main"]["size"], self._config["main"]["format"]
        array = np.empty((height * 3 // 2, self._stride), np.uint8)
        into = [array[:height], *array[height:].reshape(2, height // 2, self._stride // 2)]
        for plane, padded, level in zip(self._through_lens(world), into, (16, 128, 128), strict=True):
            cv2.convertScaleAbs(plane, padded[:, : plane.shape[1]], brightness, level * (1 - brightness))
            padded[:, plane.shape[1] :] = np.random.randint(0, 256, padded[:, plane.shape[1] :].shape)
        if depth := world["flicker"] * np.sinc(100 * exposure_us / 1e6):
            bands = 1 + depth * np.sin(2 * math.pi * 100 * (taken_at + np.linspace(0, READOUT_S, height)))
            for rows in range(0, height, 8):
                cv2.convertScaleAbs(into[0][rows : rows + 8], into[0][rows : rows + 8], bands[rows])
        if form == "YUV420":
            return array
        bare = np.concatenate(
            [padded[:, : width // part].ravel() for padded, part in zip(into, (1, 2, 2), strict=True)]
        )
        return av.VideoFrame.from_ndarray(bare.reshape(-1, width), "yuv420p").to_ndarray(format=ORDERS[form])
