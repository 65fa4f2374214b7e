"""FFmpeg is loaded only for video, from beside the program wherever that is."""

import os
import shutil

import pytest
from program import PROGRAM, ffmpeg, handtrace


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "a.mp4"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=size=160x120:rate=50", "-frames:v", 5, path)
    return path


def loader_log(*arguments):
    return handtrace(*arguments, env={**os.environ, "LD_DEBUG": "files"}).stderr


def test_only_video_loads_ffmpeg(clip, tmp_path):
    track = tmp_path / "track.csv"
    tracking = loader_log("track", clip, "--point", "80,60", "-o", track)
    assert "libavcodec" in tracking and "opencv" not in tracking
    track.write_text("t,x,y\n" + "".join(f"{i / 100},{i},0\n" for i in range(50)))
    smoothing = loader_log("smooth", track, "-o", tmp_path / "smooth.csv")
    assert "libglib" in smoothing and "libavcodec" not in smoothing


def test_through_a_link_from_another_folder(clip, tmp_path):
    (tmp_path / "link").symlink_to(PROGRAM)
    assert "frames: 5" in handtrace("probe", clip, executable="./link", cwd=tmp_path).stdout


def test_a_moved_program_needs_its_plugins(clip, tmp_path):
    moved = shutil.copy(PROGRAM, tmp_path)
    message = handtrace("probe", clip, executable=moved, expect=1).stderr
    assert "plugins/libhandtrace-ffmpeg.so" in message and "move that folder" in message
    shutil.copytree(PROGRAM.parent / "plugins", tmp_path / "plugins")
    assert "frames: 5" in handtrace("probe", clip, executable=moved).stdout
