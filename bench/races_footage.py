"""The commands that read video, on simulated clips."""

import ctypes
from functools import partial
from pathlib import Path
from typing import Iterator

import chain_peer
import cv2
import numpy as np
import pandas as pd
from measure import BUILD, SHARED, run
from race import Course, Peer, Race, handtrace

FORMATS = {
    "1080p H.264": ("hd.mp4", 1080, 60, "-c:v libx264 -preset veryfast -pix_fmt yuv420p"),
    "4K H.264": ("uhd.mp4", 2160, 30, "-c:v libx264 -preset veryfast -pix_fmt yuv420p"),
    "1080p MJPEG": ("hd.avi", 1080, 60, "-c:v mjpeg -q:v 4 -pix_fmt yuvj422p"),
}


def ffmpeg(line: str) -> None:
    run("ffmpeg", "-nostdin", "-v", "error", "-y", *line.split())


def film_circle(name: str, height: int, frames: int, coding: str) -> tuple[int, int]:
    """A colour patch that goes once round a circle, so that the clip can be looped. Gives its
    first place."""
    random, width, side = np.random.default_rng(height), height * 16 // 9, height // 12
    for picture, size, cells in ("wall", (width, height), (27, 48)), ("patch", (side,) * 2, (6, 6)):
        colours = random.integers(40, 220, (*cells, 3), np.uint8)
        cv2.imwrite(f"{picture}.bmp", cv2.resize(colours, size, interpolation=cv2.INTER_CUBIC))
    x, y, radius, angle = width // 2, height // 2, frames, f"2*PI*t*240/{frames}"
    place = f"x={x - side // 2}+{radius}*sin({angle}):y={y - side // 2}+{radius}*(1-cos({angle}))"
    inputs = "-loop 1 -framerate 240 -i wall.bmp -i patch.bmp"
    drawing = f"-filter_complex overlay={place},noise=alls=4:allf=t"
    ffmpeg(f"{inputs} {drawing} -frames:v {frames} {coding} {name}")
    return x, y


def clips(scale: int) -> Iterator[Race]:
    for title, (name, height, frames, coding) in FORMATS.items():
        x, y = film_circle(f"once-{name}", height, frames, coding)
        ffmpeg(f"-stream_loop {scale - 1} -i once-{name} -c copy {name}")
        about = f"{title}, {frames * scale} frames"
        decoding = partial(ffmpeg, f"-threads 1 -i {name} -f null -")
        yield Race(f"probe {name}", about, Peer("FFmpeg", decoding, ("ffmpeg", "-version"), True))
        tracking = Peer("OpenCV's KCF", partial(chain_peer.track, Path(name), x, y))
        yield Race(f"track {name} --point {x},{y} -o out", about, tracking)


def hands(scale: int) -> Iterator[Race]:
    signing = SHARED / "footage" / "asl-hand" / "asl_hand.25fps.mp4"
    if signing.exists():
        Path("hand.mp4").symlink_to(signing)
        for command in "landmarks", "track --joint all":
            line = f"{command} hand.mp4 --end-frame {32 * scale - 1} -o out"
            yield Race(line, f"21 joints of a real hand, {32 * scale} frames")


def run_through_library(study: str, options: list[str]) -> None:
    library = ctypes.CDLL(str(BUILD / "libhandtrace.so"))
    library.ht_run.restype = ctypes.c_bool
    words = (ctypes.c_char_p * len(options))(*(word.lstrip("-").encode() for word in options))
    count, error = ctypes.c_size_t(len(options) // 2), ctypes.create_string_buffer(2048)
    if not library.ht_run(study.encode(), b"out", words, count, None, error):
        raise RuntimeError(error.raw[ctypes.sizeof(ctypes.c_int) :].rstrip(b"\0").decode())


def whole_job(study: str, about: str) -> Iterator[Race]:
    options = "--label parallax --permutations 0"
    line = f"run {study} -o out {options}"
    peer = Peer(
        "a Python script", lambda: chain_peer.classify(chain_peer.features(Path(study)), 100, True)
    )
    yield Race(line, about, peer)
    library = partial(run_through_library, study, f"{options} --threads 1".split())
    yield Race(line, about, peer, library)


def list_videos(folder: Path) -> None:
    rows = []
    for video in sorted(folder.glob("*.mp4")):
        capture = cv2.VideoCapture(str(video))
        rows.append([video.name, *video.stem.split("_"), capture.get(cv2.CAP_PROP_FPS)])
    pd.DataFrame(rows).to_csv("out")


def filmed_study(scale: int) -> Iterator[Race]:
    about = f"{8 * scale} clips of 400x300"
    making = f"--participants 4 --trials {2 * scale} --width 400 --height 300 --fps 250 --seed 7"
    yield Race(f"simulate -o out {making}", about)
    handtrace(f"simulate -o filmed {making}")
    yield from whole_job("filmed", about)
    checking = Peer("OpenCV, opening each", partial(list_videos, Path("filmed")))
    yield Race("run filmed -o out --dry-run", about, checking)
    yield Race("submit filmed -o out --dry-run", about, checking)


COURSES: list[Course] = [clips, hands, filmed_study]
