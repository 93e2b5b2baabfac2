"""The generated clip in each form that people's files have. Each function writes one, and returns extra options."""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np

from tests.service.attack import FPS, SIZE_PX, pictures

QUICK = {"crf": "18", "preset": "ultrafast"}
BT_601 = 6
TO_2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]], np.float32)


def encode(
    path, frames, codec="libx264", options=QUICK, pix_fmt="yuv420p", fps=FPS, tags=None, layout="yuv420p", **how
):
    """`frames` are times and arrays."""
    with av.open(str(path), "w", format=how.pop("format", None), options=how) as container:
        stream = container.add_stream(codec, rate=fps, options=options)
        encoder, tick = stream.codec_context, Fraction(1, fps if path.suffix in (".avi", ".h264") else 30_000)
        for number, (t, planes) in enumerate(frames):
            frame = planes if isinstance(planes, av.VideoFrame) else av.VideoFrame.from_ndarray(planes, layout)
            if not number:
                stream.width, stream.height, stream.pix_fmt = frame.width, frame.height, pix_fmt
                for name, value in {"time_base": tick, "colorspace": BT_601, **(tags or {})}.items():
                    setattr(encoder, name, value)
            frame.pts, frame.time_base = round(t / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return []


def timed(change=lambda planes: planes):
    return ((number / FPS, change(planes)) for number, planes in enumerate(pictures()))


def each_plane(change):
    def changed(planes):
        y, chroma = np.split(planes, [SIZE_PX[1]])
        y, u, v = change(y, 1), *(change(plane, 2) for plane in chroma.reshape(2, SIZE_PX[1] // 2, -1))
        return np.concatenate([y.ravel(), u.ravel(), v.ravel()]).reshape(-1, y.shape[1])

    return changed


def resized(width, height):
    blend = cv2.INTER_AREA if height < SIZE_PX[1] else cv2.INTER_LINEAR
    return each_plane(lambda plane, part: cv2.resize(plane, (width // part, height // part), interpolation=blend))


def turn(path, a, b, c, d):
    """Sets the track's display matrix."""
    data = bytearray(path.read_bytes())
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a << 16, b << 16, 0, c << 16, d << 16)
    path.write_bytes(data)
    return []


def clean(path):
    return encode(path, timed(), options=QUICK | {"g": "25"}, movflags="faststart")


def portrait(path):
    """As phones do it: stored on its side, with a tag. Upright, home attacks the top."""
    clean(path)
    return turn(path, 0, -1, 1, 0)


def variable_rate(path):
    return encode(path, (frame for n, frame in enumerate(timed()) if (n % 2 == 0 if n < 55 else n % 7 != 6)))


def hevc(path, frames=None, **how):
    return encode(path, frames or timed(), "libx265", QUICK | {"x265-params": "log-level=none"}, **how)


def in_hdr(rgb, curve=18):
    """In the manner of BT.2408, with white at 203 nits."""
    nits = cv2.transform(cv2.LUT(rgb, np.float32(203 * (np.arange(256) / 255) ** 2.4)), TO_2020)
    if curve == 16:
        power = (nits / 10_000) ** 0.1593017578
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        luminance = np.maximum(cv2.transform(nits, np.float32([[0.2627, 0.678, 0.0593]])), 1e-3)
        scene = nits * ((luminance / 1000) ** (-1 / 6) / 1000)[..., None]
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-3)) + 0.55991073
        signal = np.where(scene < 1 / 12, np.sqrt(3 * scene), bright)
    frame = av.VideoFrame.from_ndarray((signal * 65535).astype(np.uint16), "rgb48le")
    return frame.reformat(format="yuv420p10le", dst_colorspace=9)


def hdr_tags(curve):
    return {"pix_fmt": "yuv420p10le", "tags": {"colorspace": 9, "color_primaries": 9, "color_trc": curve}}


def hdr(path):
    frames = ((t, in_hdr(cv2.cvtColor(planes, cv2.COLOR_YUV2RGB_I420))) for t, planes in list(timed())[::2])
    return hevc(path, frames, **hdr_tags(18))


def slow_motion(path):
    encode(path, ((5 * t, planes) for t, planes in timed()), fps=FPS // 5)
    return ["--slowed", "5x"]


def interlaced(path):
    """With oblong pixels too, as camcorders have."""

    def woven():
        frames = list(timed(resized(1080, 960)))
        for (t, first), (_, second) in zip(frames[::2], frames[1::2], strict=True):
            fields = first.copy()
            fields[1:960:2] = second[1:960:2]
            fields[960:].reshape(-1, 540)[1::2] = second[960:].reshape(-1, 540)[1::2]
            yield 1.4 + t, fields

    options, tags = QUICK | {"x264-params": "tff=1"}, {"sample_aspect_ratio": Fraction(4, 3)}
    return encode(path, woven(), options=options, fps=FPS // 2, tags=tags, format="mpegts", mpegts_m2ts_mode="1")


def bare(path):
    encode(path, timed(), options=QUICK | {"g": "25"})
    return ["--fps", FPS]


def browser(path):
    """With no index and no duration, and times that jitter."""
    jitter = np.random.default_rng(0).uniform(0, 0.003, len(pictures()))
    frames = ((t + late, planes) for (t, planes), late in zip(timed(), jitter, strict=True))
    return encode(path, frames, "libvpx", {"deadline": "realtime", "cpu-used": "8", "b": "5M"}, live="1")


def obs(path):
    """With B-frames, and each picture of a slower camera twice."""
    frames = ((t, pictures()[number // 2 * 2]) for number, (t, _) in enumerate(timed()))
    return encode(path, frames, options={"crf": "20", "preset": "superfast"})


def mjpeg(path):
    return encode(path, timed(), "mjpeg", {"qmin": "4", "qmax": "4"}, "yuvj422p")


def trimmed(path):
    """Cut without encoding again, so that the frames before the cut are there but hidden."""
    lead = [(number / FPS, pictures()[-1]) for number in range(-10, 0)]
    return encode(path, [*lead, *timed()], options=QUICK | {"sc_threshold": "0"})


def ultra_hd(path):
    return encode(path, ((t, resized(3240, 2160)(planes)) for t, planes in list(timed())[::2]), fps=FPS // 2)


def squeezed(path):
    frames = ((t, resized(848, 564)(planes)) for t, planes in list(timed())[::2])
    return encode(path, frames, options={"crf": "28", "preset": "veryfast", "profile": "baseline"}, fps=FPS // 2)


FORMS = {
    "IMG 0042 città.MOV": portrait,
    "variable.mp4": variable_rate,
    "hevc.mp4": hevc,
    "hdr.mov": hdr,
    "slow.mp4": slow_motion,
    "00001.MTS": interlaced,
    "pi.h264": bare,
    "browser.webm": browser,
    "obs.mkv": obs,
    "webcam.avi": mjpeg,
    "trimmed.mp4": trimmed,
    "4k.mp4": ultra_hd,
    "VID-WA0001.mp4": squeezed,
}
