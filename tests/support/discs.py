"""A grey clip of two patterned discs that move along known paths."""

import numpy as np
from program import ffmpeg

WIDTH, HEIGHT, FRAMES, FPS = 401, 301, 40, 200


def upper(frame):
    return 90 + 2.3 * frame, 90 + 0.4 * frame


def lower(frame):
    return 300 - 1.1 * frame, 220 - 0.3 * frame


def place(path, frame=0):
    return "{:g},{:g}".format(*path(frame))


def pictures(upper_hidden=(), width=WIDTH, height=HEIGHT):
    y, x = np.mgrid[:height, :width]
    frames = np.full((FRAMES, height, width), 60.0)
    for index, frame in enumerate(frames):
        for path, wave in [(upper, 3.0), (lower, 4.5)]:
            if path is upper and index in upper_hidden:
                continue
            dx, dy = x - path(index)[0], y - path(index)[1]
            inside = np.clip(16 - np.hypot(dx, dy), 0, 1)
            frame += inside * (110 + 50 * np.sin(dx / wave + 1) * np.cos(dy / wave))
    return frames


def encode(frames, video, *options, fps=FPS):
    raw = video.with_suffix(".raw")
    raw.write_bytes(frames.round().clip(0, 255).astype(np.uint8).tobytes())
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    ffmpeg("-f", "rawvideo", "-pix_fmt", "gray", "-s", size, "-r", fps, "-i", raw, *options, video)
    raw.unlink()
    return video


def film(video, upper_hidden=()):
    """Writes it without loss, so `video` must end in .mkv."""
    return encode(pictures(upper_hidden), video, "-c:v", "ffv1")
