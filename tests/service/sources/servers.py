"""Small but real MJPEG and RTSP servers on loopback. Each can be cut, and started again on the same port."""

import io
import itertools
import re
import socket
import struct
import threading
import time
from contextlib import suppress
from fractions import Fraction

import av
from PIL import Image

FPS = 20


class Server:
    def __init__(self, rgb):
        self._rgb, self.port, self.silent, self.requests = rgb, 0, False, []
        self.start()

    def start(self):
        self._sockets = [socket.create_server(("127.0.0.1", self.port))]
        self.port, self.silent = self._sockets[0].getsockname()[1], False
        threading.Thread(target=self._accept, args=(self._sockets,), daemon=True).start()

    def cut(self):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self, sockets):
        with suppress(OSError):
            while True:
                sockets.append(sockets[0].accept()[0])
                threading.Thread(target=self._serve, args=(sockets[-1],), daemon=True).start()

    def _serve(self, link):
        with suppress(OSError), link.makefile("rb") as lines:
            self._talk(link, lines)
            began = time.monotonic()
            for number in itertools.count():
                time.sleep(max(began + number / FPS - time.monotonic(), 0))
                if not self.silent:
                    link.sendall(self._frame(number))

    def _request(self, lines):
        self.requests.append(b"".join(iter(lambda: lines.readline() or b"\r\n", b"\r\n")).decode())
        if not self.requests[-1]:
            raise ConnectionError
        return self.requests[-1]


class Mjpeg(Server):
    scheme = "http"

    def _talk(self, link, lines):
        self._request(lines)
        Image.fromarray(self._rgb).save(jpeg := io.BytesIO(), "JPEG", quality=90)
        self._jpeg = jpeg.getvalue()
        link.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")

    def _frame(self, number):
        return b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (
            len(self._jpeg),
            self._jpeg,
        )


class Rtsp(Server):
    """H.264 in RTP, inside the RTSP connection."""

    scheme = "rtsp"
    SDP = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
    SDP += "a=fmtp:96 packetization-mode=1\r\na=control:track\r\n"

    def _talk(self, link, lines):
        encoder = av.CodecContext.create("libx264", "w")
        encoder.height, encoder.width = self._rgb.shape[:2]
        encoder.pix_fmt, encoder.time_base, encoder.colorspace = "yuv420p", Fraction(1, FPS), 6
        encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "16", "threads": "1"}
        picture = av.VideoFrame.from_ndarray(self._rgb, "rgb24").reformat(format="yuv420p")
        self._group, self._sequence = [], itertools.count()
        for picture.pts in range(10):
            self._group.append(bytes(encoder.encode(picture)[0]))
        method = None
        while method != "PLAY":
            request = self._request(lines)
            method, number = request.split()[0], re.search(r"CSeq: (\d+)", request)[1]
            head, body = {
                "DESCRIBE": (f"Content-Type: application/sdp\r\nContent-Length: {len(self.SDP)}\r\n", self.SDP),
                "SETUP": ("Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n", ""),
            }.get(method, ("", ""))
            link.sendall(f"RTSP/1.0 200 OK\r\nCSeq: {number}\r\nSession: 1\r\n{head}\r\n{body}".encode())

    def _frame(self, number):
        payloads = []
        for unit in re.split(b"\0?\0\0\1", self._group[(number + 7) % 10])[1:]:  # a viewer joins between key frames
            parts = [unit[at : at + 1400] for at in range(1, len(unit), 1400)]
            marks = [0x80 * (n == 0) | 0x40 * (n == len(parts) - 1) | unit[0] & 0x1F for n in range(len(parts))]
            pieces = [bytes([unit[0] & 0xE0 | 28, mark]) + part for mark, part in zip(marks, parts, strict=True)]
            payloads += pieces if len(parts) > 1 else [unit]
        packets = b""
        for n, payload in enumerate(payloads, 1):
            kind, sequence = 96 | 0x80 * (n == len(payloads)), next(self._sequence) % 65536
            packets += struct.pack(
                "!cBHBBHII", b"$", 0, 12 + len(payload), 0x80, kind, sequence, number * 90000 // FPS, 1
            )
            packets += payload
        return packets
