"""The same two discs in each camera's format must be found where they were drawn, and when."""

import json
import os
import subprocess

import cv2
import discs
import numpy as np
import pytest
import tifffile
from camera_files import mosaic, write_cine, write_norpix, write_photron
from discs import FPS, FRAMES
from program import PROGRAM, ffmpeg, handtrace
from studies import record, rows_of

WIDTH, HEIGHT = 324, 250
GREY = discs.pictures(width=WIDTH, height=HEIGHT)
TINT = np.array([1.0, 0.7, 0.4])
COLOUR = GREY[..., None] * TINT
SECONDS = np.arange(FRAMES) / FPS
RATE = ["--fps", FPS]


def levels(frames, bits):
    return (frames * (2**bits - 1) / 255).round().astype(np.uint16 if bits > 8 else np.uint8)


def track(path, *options, expect=0):
    result = handtrace("track", path, "--point", discs.place(discs.upper), *options, expect=expect)
    return rows_of(result.stdout), result.stderr


def check_track(rows, frames=range(FRAMES), tolerance_px=0.25):
    assert [int(row["frame"]) for row in rows] == list(range(len(frames)))
    found = np.array([[float(row[key]) for key in "txy"] for row in rows])
    assert found[:, 0] == pytest.approx(np.array(frames) / FPS, abs=2e-5)
    assert found[:, 1:] == pytest.approx(
        np.transpose(discs.upper(np.array(frames))), abs=tolerance_px
    )


def tiff(path, frames, **options):
    colour = {"photometric": "rgb" if frames.ndim == 4 else "minisblack"}
    tifffile.imwrite(path, frames, **{**colour, **options})
    return path


def images(folder, frames, name, numbers=range(1, FRAMES + 1)):
    folder.mkdir()
    for number, picture in zip(numbers, frames):
        cv2.imwrite(
            str(folder / name.format(number)), picture[..., ::-1] if picture.ndim == 3 else picture
        )
    return folder


def raw(path, pixels):
    """FFmpeg would choose a palette of colours, so a grey one is put in by hand."""
    if pixels != "pal8":
        return discs.encode(GREY, path, "-c:v", "rawvideo", "-pix_fmt", pixels)
    ramp = (np.arange(256, dtype="<u4") * 0x10101 + 0xFF000000).tobytes()
    path.with_suffix(".raw").write_bytes(b"".join(p.tobytes() + ramp for p in levels(GREY, 8)))
    source = ["-f", "rawvideo", "-pix_fmt", "pal8", "-s", f"{WIDTH}x{HEIGHT}", "-r", FPS]
    ffmpeg(*source, "-i", path.with_suffix(".raw"), "-c:v", "rawvideo", path)
    return path


DIM = (500 + GREY / 3).round().astype(np.uint16)
GREYS = {
    "8.cine": lambda p: write_cine(p, levels(GREY[..., :-1], 8), 8, 90000, SECONDS),
    "12 in 16.cine": lambda p: write_cine(p, levels(GREY, 12), 16, FPS, notes=[0, 7, 39]),
    "packed 10.cine": lambda p: write_cine(p, levels(GREY, 10), 10, 1, SECONDS),
    "packed 12.cine": lambda p: write_cine(p, levels(GREY, 12), 12, 1, SECONDS),
    "flipped.cine": lambda p: write_cine(p, levels(GREY[:, ::-1], 8), 8, FPS, turn=(0, 1, 0)),
    "mirrored.cine": lambda p: write_cine(p, levels(GREY[..., ::-1], 8), 8, FPS, turn=(1, 0, 0)),
    "turned.cine": lambda p: write_cine(
        p, levels(np.rot90(GREY, -1, (1, 2)), 8), 8, FPS, turn=(0, 0, 90)
    ),
    "8.cih": lambda p: write_photron(p, levels(GREY, 8), 8, FPS),
    "12.cihx": lambda p: write_photron(p, levels(GREY, 12), 12, FPS),
    "every 5th.cih": lambda p: write_photron(p, DIM, 16, 5 * FPS, step=5),
    "every 2nd.cihx": lambda p: write_photron(p, levels(GREY, 10), 10, 2 * FPS, step=2),
    "mosaic.cihx": lambda p: write_photron(
        p, levels(mosaic(COLOUR, "grbg"), 12), 12, FPS, 1, "Raw"
    ),
    "16.seq": lambda p: write_norpix(p, levels(GREY, 10), 16, SECONDS),
    "old.seq": lambda p: write_norpix(p, levels(GREY, 8), 8, SECONDS, version=3),
    "mosaic.seq": lambda p: write_norpix(
        p, levels(mosaic(COLOUR, "bggr"), 8), 8, SECONDS, kind=101
    ),
    "dim.tif": lambda p: tiff(p, DIM, rowsperstrip=7),
    "big-endian.tif": lambda p: tiff(p, levels(GREY, 16), byteorder=">", bigtiff=True),
    "deflated.tif": lambda p: tiff(p, DIM, byteorder=">", compression="zlib", rowsperstrip=48),
    "tiled.tif": lambda p: tiff(p, levels(GREY, 16), tile=(64, 96)),
    "negative.tif": lambda p: tiff(p, 255 - levels(GREY, 8), photometric="miniswhite"),
    "imagej.tif": lambda p: tiff(p, DIM, imagej=True, truncate=True),
    "turned.tif": lambda p: tiff(p, np.rot90(DIM, 1, (1, 2)), extratags=[(274, "H", 1, 6, False)]),
    "dim png": lambda p: images(p, DIM, "frame{}.png"),
    "手 100%d tif": lambda p: images(p, DIM, "take2_{}_raw.TIF"),
    "pgm": lambda p: images(p, levels(GREY, 8), "{:04}.pgm", range(0, 3 * FRAMES, 3)),
    "counter and time": lambda p: images(
        p, DIM, "{}.png", [f"{i}_{i * 20 // 16 * 16}" for i in range(FRAMES)]
    ),
    "seconds": lambda p: images(p, DIM, "{:.6f}.png", 1305031102.9 + SECONDS),
    "one directory.tif": lambda p: tiff(p, DIM, truncate=True),
    "gray.avi": lambda p: raw(p, "gray"),
    "palette.avi": lambda p: raw(p, "pal8"),
    "bgr.avi": lambda p: raw(p, "bgr24"),
    "planar.avi": lambda p: raw(p, "yuv420p"),
    "packed.mov": lambda p: raw(p, "uyvy422"),
    "planar.y4m": lambda p: discs.encode(GREY, p, "-pix_fmt", "yuv422p"),
}
COLOURS = {
    "24.cine": lambda p: write_cine(p, levels(COLOUR, 8), 8, FPS),
    "48.cine": lambda p: write_cine(p, levels(COLOUR, 16), 16, FPS),
    "gbrg.cine": lambda p: write_cine(p, levels(mosaic(COLOUR, "gbrg"), 10), 10, FPS, filters=3),
    "rggb.cine": lambda p: write_cine(p, levels(mosaic(COLOUR, "rggb"), 16), 16, FPS, filters=4),
    "36.cihx": lambda p: write_photron(p, levels(COLOUR, 12), 12, FPS),
    "bgr.seq": lambda p: write_norpix(p, levels(COLOUR, 8), 8, SECONDS, kind=200),
    "48.tif": lambda p: tiff(p, levels(COLOUR, 16)),
    "planes.tif": lambda p: tiff(
        p, levels(COLOUR, 8).transpose(0, 3, 1, 2), planarconfig="separate"
    ),
    "bmp": lambda p: images(p, levels(COLOUR, 8), "{}.bmp"),
}


def rate_for(path):
    return RATE if path.suffix in ("", ".tif") else []


@pytest.mark.parametrize("name", GREYS)
def test_the_disc_is_where_it_was_drawn(tmp_path, name):
    path = GREYS[name](tmp_path / name)
    check_track(track(path, *rate_for(path))[0])
    if rate_for(path):
        assert "--fps" in track(path, expect=1)[1]


@pytest.mark.parametrize("name", COLOURS)
def test_colours_keep_their_order(tmp_path, name):
    path = COLOURS[name](tmp_path / name)
    check_track(track(path, *rate_for(path), "--overlay", tmp_path / "seen.mp4")[0])
    picture = cv2.VideoCapture(str(tmp_path / "seen.mp4")).read()[1]
    patch = picture[len(picture) * 6 // 10 :][:20, :20, ::-1]
    assert patch.mean(axis=(0, 1)) == pytest.approx(60 * TINT, abs=5)


def bytes_read(*arguments):
    """By the kernel's count, which a process that has ended keeps until it is waited for."""
    command = [PROGRAM, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        with open(f"/proc/{process.pid}/io") as counts:
            count = int(counts.readline().split()[1])
    assert process.returncode == 0
    return count


@pytest.mark.parametrize("name", ["tall.cine", "tall.avi", "tall.tif"])
def test_only_the_rows_near_the_point_are_read(tmp_path, name):
    noise = np.random.default_rng(1).integers(0, 3, (FRAMES, 3000, WIDTH), np.uint8)
    noise[:, :HEIGHT] += levels(GREY, 8)
    path = tmp_path / name
    {
        "tall.cine": lambda: write_cine(path, noise, 8, FPS),
        "tall.avi": lambda: discs.encode(noise, path, "-c:v", "rawvideo"),
        "tall.tif": lambda: tiff(path, noise),
    }[name]()
    assert bytes_read("track", path, "--box", "74,74,32,32", *RATE) < noise.size / 4


@pytest.mark.parametrize("name", ["8.cine", "8.cih", "16.seq", "imagej.tif", "gray.avi"])
def test_a_file_that_breaks_off_gives_what_it_has(tmp_path, name):
    path = GREYS[name](tmp_path / name)
    pixels = path.with_suffix(".mraw") if name == "8.cih" else path
    os.truncate(pixels, pixels.stat().st_size * 205 // 400)
    rows, message = track(path, *rate_for(path), expect=1)
    assert f"{pixels}: the file is cut off at frame 20;" in message
    check_track(rows, range(20))
    (tmp_path / "trials.csv").write_text(
        f"participant,trial,video,point_x,point_y\n1,1,{name},90,90"
    )
    handtrace("run", tmp_path, "-o", tmp_path / "out", *rate_for(path), expect=1)
    trial = record(tmp_path / "out")["trials"][0]
    counts = [trial[key] for key in ("declared_frames", "frames", "tracked_frames")]
    assert (trial["status"], trial["failed_in_part"], counts) == ("failed", True, [FRAMES, 20, 20])


def test_pages_that_are_cut_off_or_change(tmp_path):
    path = tiff(tmp_path / "a.tif", DIM, compression="zlib")
    with tifffile.TiffFile(path) as pages:
        os.truncate(path, pages.pages[25].offset + 20)
    rows, message = track(path, *RATE, expect=1)
    assert "cut off at frame 25" in message and len(rows) == 25
    tiff(path, DIM[:9])
    tiff(path, DIM[9:, :-1], append=True)
    assert "changes at frame 9" in track(path, *RATE, expect=1)[1]


@pytest.mark.parametrize("name", ["8.cine", "gray.avi", "planar.y4m"])
def test_a_blanked_stretch_is_no_picture(tmp_path, name):
    path = GREYS[name](tmp_path / name)
    size = path.stat().st_size
    with open(path, "r+b") as file:
        file.seek(size // 2)
        file.write(bytes(size // 10))
    rows, message = track(path, expect=1)
    assert "is damaged" in message and 19 <= len(rows) <= 21


@pytest.mark.parametrize("threads", [1, 3])
def test_images_that_are_missing_or_bad(tmp_path, threads):
    kept = [frame for frame in range(FRAMES) if frame not in (9, 20, 21)]
    folder = images(tmp_path / "clip", DIM[kept], "img{}.png", kept)
    for stray in ["._img3.png", "background.png", "notes1.txt"]:
        (folder / stray).write_text("no frame")
    rows, message = track(folder, *RATE, "--threads", threads)
    check_track(rows, kept)
    assert "dropped from its usual rate: 3;" in message
    os.truncate(folder / "img30.png", 300)
    rows, message = track(folder, *RATE, "--threads", threads, expect=1)
    assert "img30.png" in message and "frame 27" in message and len(rows) == 27


def test_two_series_in_one_folder(tmp_path):
    folder = images(tmp_path / "clip", DIM[:3], "cam1_{}.png")
    for other in ["cam2_1.png", "mask1.png", "cam1_9999.png"]:
        (folder / other).write_bytes((folder / "cam1_1.png").read_bytes())
        assert "not of one numbered series" in track(folder, *RATE, expect=1)[1]
        (folder / other).unlink()


@pytest.mark.parametrize("kind", [{"ome": True}, {"imagej": True}, {}])
def test_channels_do_not_pass_for_frames(tmp_path, kind):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, np.stack([DIM[:5]] * 2, axis=1), metadata={"axes": "TCYX"}, **kind)
    assert "several channels" in track(path, *RATE, expect=1)[1]


def test_a_photron_pair_must_be_whole(tmp_path):
    header = GREYS["8.cih"](tmp_path / "a.cih")
    pixels = header.with_suffix(".mraw")
    pixels.write_bytes(pixels.read_bytes() * 2)
    assert "do not belong together" in track(header, expect=1)[1]
    pixels.rename(tmp_path / "b.mraw")
    assert "the .mraw file of the same name is missing" in track(header, expect=1)[1]
    assert "the .cihx file of the same name" in track(tmp_path / "b.mraw", expect=1)[1]


def test_a_small_bright_marker_is_no_dim_picture(tmp_path):
    frames = np.random.default_rng(2).integers(480, 520, (9, 400, 400), np.uint16)
    frames[:, 17, 17] = 65535  # a hot pixel

    def gain():
        result = handtrace("probe", "--json", tiff(tmp_path / "a.tif", frames), *RATE)
        return json.loads(result.stdout)["contrast_gain"]

    assert gain() > 100
    frames[1, 100:200, 100:200] = 60000  # a hand, in none of the five pictures that are read whole
    assert gain() == 1
    frames[1] = frames[0]
    frames[3:, 200:203, 200:203] = 60000
    assert gain() == 1


def test_pictures_over_the_limit_are_refused_by_their_header(tmp_path):
    header = write_photron(tmp_path / "a.cih", DIM[:1], 16, FPS)
    header.write_bytes(header.read_bytes().replace(b": 324", b": 20000"))
    assert "over the limit" in track(header, expect=1)[1]
