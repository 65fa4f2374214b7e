"""`probe` on files as cameras write them, and on files that are not what they seem."""

import json
import os
import shutil
import subprocess

import pytest
from program import PROGRAM, ffmpeg, handtrace, shared

PATTERN = ["-f", "lavfi", "-i", "testsrc2=96x64:r=50:d=1"]


def probe(*arguments, **options):
    return json.loads(handtrace("probe", "--json", *arguments, **options).stdout)


def refusal(path, *arguments):
    result = handtrace("probe", path, *arguments, expect=1)
    assert str(path) in result.stderr and len(result.stderr.splitlines()) == 1
    return result.stderr


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    ffmpeg(
        *[*PATTERN, "-f", "lavfi", "-i", "sine=d=1.5"],
        *[folder / name for name in ["a.mp4", "a.mkv", "a.avi", "a.wav", "a.mjpeg", "a.h264"]],
        *["-movflags", "faststart", folder / "front.mp4", "-frames:v", "1", folder / "a.png"],
        *["-frames:v", "1", folder / "a.tif"],
    )
    return folder


@pytest.mark.parametrize(
    "name, frames, width, height, fps, clock",
    [
        ("cine_781.cine", 15, 256, 256, 9003.2, "camera's frame times"),
        ("cine_legacy.cine", 97, 128, 128, 35087, "camera's frame times"),
        ("chart1.cine", 1, 2048, 1080, 25, "nominal rate"),
        ("ball_12bit.cihx", 15, 384, 384, 30000, "camera's recording rate"),
        ("beam.cihx", 4, 1024, 80, 50000, "camera's recording rate"),
        ("beam.mraw", 4, 1024, 80, 50000, "camera's recording rate"),
        ("sample_norpix6.seq", 6, 36, 32, 5 / 0.168943, "camera's frame times"),
        ("sample_android_slow_motion.mp4", 7, 1280, 720, 240, "capture-rate tag"),
        ("sample_sef_slow_motion.mp4", 63, 320, 240, 240, "capture-rate tag"),
        ("dolbyVision-hdr.MOV", 4, 720, 1280, 30, "timestamps"),
        ("iphone_rotated.mov", 66, 320, 568, 29.97, "timestamps, rounding removed"),
    ],
)
def test_camera_files(name, frames, width, height, fps, clock):
    facts = dict(frames=frames, width=width, height=height, fps=pytest.approx(fps, rel=1e-4))
    found = probe(shared(f"cameras/{name}"))
    assert {key: found[key] for key in facts} == facts and found["clock"] == clock


def test_a_dim_stack_of_pages():
    assert "--fps" in refusal(shared("cameras/stuck.tif"))
    found = probe(shared("cameras/stuck.tif"), "--fps", "100")
    assert (found["frames"], found["width"], found["height"]) == (5, 512, 512)
    assert found["contrast_gain"] * (576 - 477) / 257 > 128


def test_frames_that_an_edit_list_hides_are_still_declared():
    assert probe(shared("cameras/dolbyVision-hdr.MOV"))["declared_frames"] == 5


def test_plain_text_and_a_given_rate(clips):
    assert handtrace("probe", clips / "a.mp4", "--fps", "1234.5").stdout == (
        "frames: 50\nwidth: 96\nheight: 64\nfps: 1234.5\nclock: --fps\nseconds: 0.039692183\n"
        "declared_frames: 50\ndropped_frames: 0\nrepeated_frames: 0\nby_fields: false\n"
        "contrast_gain: 1\n"
    )


@pytest.mark.parametrize("name, frames", [("a.png", 1), ("a.tif", 1), ("a.mjpeg", 50)])
def test_an_unknown_rate_is_never_assumed(clips, name, frames):
    assert "--fps" in refusal(clips / name)
    assert probe(clips / name, "--fps", "200")["frames"] == frames


def test_a_raw_stream_may_state_its_rate(clips):
    assert probe(clips / "a.h264")["fps"] == 50


@pytest.mark.parametrize("name", ["my clip 100%d.mp4", "pipe:0", "concat:a|b.mp4", "рука 手.jpg"])
def test_a_name_is_only_a_name(clips, tmp_path, name):
    shutil.copy(clips / "a.mp4", tmp_path / name)
    assert probe(name, cwd=tmp_path)["frames"] == 50


def test_playlists_are_not_followed(clips):
    (clips / "list.mp4").write_text("ffconcat version 1.0\nfile a.mp4\n")
    assert "playlist" in refusal(clips / "list.mp4")
    (clips / "list.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.mp4\n")
    refusal(clips / "list.m3u8")


def test_what_is_no_video(clips, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("participant,trial\n" * 300)
    os.mkfifo(tmp_path / "pipe.mp4")
    assert "No such file" in refusal(tmp_path / "missing.mp4")
    assert "is empty" in refusal(tmp_path / "empty.mp4")
    assert "is a folder" in refusal(tmp_path)
    assert "is a pipe" in refusal(tmp_path / "pipe.mp4")
    assert "is not a video" in refusal(tmp_path / "notes.txt")
    assert "holds no video" in refusal(clips / "a.wav")


def test_a_cut_that_took_the_index(clips, tmp_path):
    (tmp_path / "cut.mp4").write_bytes((clips / "a.mp4").read_bytes()[:9000])
    assert "cut off" in refusal(tmp_path / "cut.mp4")


@pytest.mark.parametrize("name", ["front.mp4", "a.mkv", "a.avi"])
def test_a_cut_clip_with_sound(clips, tmp_path, name):
    whole = (clips / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: len(whole) * 55 // 100])
    result = handtrace("probe", "--json", tmp_path / name, expect=1)
    frames = json.loads(result.stdout)["frames"]
    assert 0 < frames < 50 and f"cut off at frame {frames};" in result.stderr


@pytest.mark.parametrize("name", ["a.mkv", "a.avi"])
def test_a_cut_after_the_last_frame_is_harmless(tmp_path, name):
    ffmpeg(*PATTERN, tmp_path / name)
    os.truncate(tmp_path / name, (tmp_path / name).stat().st_size - 10)
    assert probe(tmp_path / name)["frames"] == 50


def test_a_change_of_size_is_refused(clips, tmp_path):
    ffmpeg(*PATTERN, "-s", "64x64", tmp_path / "b.h264")
    joined = tmp_path / "joined.h264"
    joined.write_bytes((clips / "a.h264").read_bytes() + (tmp_path / "b.h264").read_bytes())
    assert "changes at frame 50" in refusal(joined)


def test_the_picture_limit(tmp_path):
    (tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W12000 H9000 F25:1 Cmono\nFRAME\n")
    assert "over the limit" in refusal(tmp_path / "huge.y4m")


def test_one_thread_means_one_thread(tmp_path):
    ffmpeg(*PATTERN, tmp_path / "a.mp4")
    ffmpeg("-stream_loop", "60", "-i", tmp_path / "a.mp4", "-c", "copy", tmp_path / "long.mp4")

    def most_threads(threads):
        command = [PROGRAM, "probe", tmp_path / "long.mp4", "--threads", str(threads)]
        names = set()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                names.update(os.listdir(f"/proc/{process.pid}/task"))
        assert process.returncode == 0
        return len(names)

    assert most_threads(1) == 1 < most_threads(2)
