"""PNG folders and Motion JPEG, whose frames each stand alone."""

import json

import cv2
import numpy as np
import pytest
from program import ffmpeg, handtrace


def jpeg_of(picture, optimise):
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_OPTIMIZE, optimise])[1].tobytes()


def probe_stream(path, frames, threads, expect=0):
    path.write_bytes(b"".join(frames))
    return handtrace("probe", path, "--fps=50", "--json", "--threads", threads, expect=expect)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_blanked_sector_in_a_jpeg_is_damage(tmp_path, threads):
    """FFmpeg alone makes pictures of these."""
    noise = np.random.default_rng(1).integers(0, 256, (96, 128), np.uint8)
    sound = jpeg_of(cv2.resize(noise, None, fx=2, fy=2), 0)
    for at in range(2000, len(sound) - 1000, 6000):
        frames = [sound] * 5 + [sound[:at] + bytes(512) + sound[at + 512 :], sound]
        result = probe_stream(tmp_path / "a.mjpeg", frames, threads, expect=1)
        assert "frame 5 is damaged" in result.stderr and json.loads(result.stdout)["frames"] == 5


def test_zeros_of_flat_areas_and_padding_are_no_damage(tmp_path):
    picture = np.full((640, 640), 128, np.uint8)
    picture[-8:] = np.random.default_rng(2).integers(0, 256, (8, 640))
    flat, plain = jpeg_of(picture, 1), jpeg_of(picture, 0)
    assert bytes(512) in flat
    frames = [flat, plain[:-2] + bytes(512) + plain[-2:], flat + bytes(512), plain]
    assert json.loads(probe_stream(tmp_path / "a.mjpeg", frames, 1).stdout)["frames"] == 4


def test_frames_may_lean_on_the_tables_of_earlier_ones(tmp_path):
    noise = np.random.default_rng(3).integers(0, 256, (120, 160), np.uint8)
    scene, frames = cv2.resize(noise, None, fx=4, fy=4), []
    for i in range(40):
        quality = [cv2.IMWRITE_JPEG_QUALITY, 90 if i // 10 % 2 else 40]
        frames.append(cv2.imencode(".jpg", np.roll(scene, i, 1), quality)[1].tobytes())

    def without_table(jpeg):
        at = jpeg.index(b"\xff\xdb\x00\x43")
        return jpeg[:at] + jpeg[at + 2 + 0x43 :]

    def track(stream, threads):
        (tmp_path / "a.mjpeg").write_bytes(b"".join(stream))
        # A bare stream states no size, and so is never decoded on threads.
        ffmpeg("-f", "mjpeg", "-i", tmp_path / "a.mjpeg", "-c", "copy", tmp_path / "a.avi")
        options = ["--point=80,70", "--threads", threads, "-o", tmp_path / "a.csv"]
        handtrace("track", tmp_path / "a.avi", *options)
        return (tmp_path / "a.csv").read_text()

    abridged = [without_table(jpeg) if i % 10 else jpeg for i, jpeg in enumerate(frames)]
    assert track(abridged, 3) == track(abridged, 1) == track(frames, 3)


def test_a_changed_bit_in_a_png_is_damage(tmp_path):
    noise = np.random.default_rng(5).integers(0, 256, (40, 40), np.uint8)
    sound = cv2.imencode(".png", noise)[1].tobytes()
    (tmp_path / "0.png").write_bytes(sound)
    (tmp_path / "1.png").write_bytes(sound[:900] + bytes([sound[900] ^ 1]) + sound[901:])
    assert "1.png" in handtrace("probe", tmp_path, "--fps=50", expect=1).stderr
