"""`track` on uncompressed files beside ffmpeg's decoding alone, and `probe` on images."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tifffile
from measure import PROGRAM, ROOT, best_seconds, print_table, run

sys.path.append(str(ROOT / "tests" / "support"))
camera_files: Any = __import__("camera_files")

SIZES = [(800, 600, 500), (1920, 1080, 500), (800, 600, 50)]


def simulate(folder: Path, width: int, height: int, fps: int) -> tuple[Any, Path, str]:
    design = ["--participants", 1, "--trials", 2, "--width", width, "--height", height]
    run(PROGRAM, "simulate", "-o", folder / "study", *design, "--fps", fps, "--seed", 31)
    names, cells = [row.split(",") for row in (folder / "study/trials.csv").read_text().split()][:2]
    first = dict(zip(names, cells))
    clip = folder / "study" / first["video"]
    run("ffmpeg", "-y", "-i", clip, "-pix_fmt", "gray", "-f", "rawvideo", folder / "raw")
    frames = np.fromfile(folder / "raw", np.uint8).reshape(-1, height, width)
    noise = np.random.default_rng(1).integers(0, 3, (7, height, width), np.uint8)
    for index, frame in enumerate(frames):
        np.maximum(frame, 2, out=frame)
        frame -= noise[index % len(noise)]
    frames.tofile(folder / "raw")
    return frames, folder / "raw", f"{first['point_x']},{first['point_y']}"


def forget(path: Path) -> None:
    """Drops the file from the system's cache, so that it comes from the disk."""
    with open(path, "rb") as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def compare(path: Path, point: str, fps: int) -> list[object]:
    commands = [
        [PROGRAM, "track", path, "--point", point, "--fps", fps, "--threads", 1],
        ["ffmpeg", "-threads", 1, "-i", path, "-f", "null", "-"],
    ]
    cells: list[object] = [path.name, path.stat().st_size >> 20]
    for is_cold in (False, True):
        times: list[list[float]] = [[], []]
        for _ in range(5):
            for command, own in zip(commands, times):
                if is_cold:
                    forget(path)
                own.append(best_seconds(lambda: run(*command), 1))
        ours, theirs = min(times[0]), min(times[1])
        cells += [f"{ours * 1e3:.0f}", f"{theirs * 1e3:.0f}", f"{theirs / ours:.1f}x"]
    path.unlink()
    return cells


def compare_images(folder: Path, frames: Any) -> list[list[object]]:
    (folder / "png").mkdir()
    for index, frame in enumerate(frames):
        cv2.imwrite(str(folder / "png" / f"{index}.png"), frame)
    tifffile.imwrite(folder / "deflated.tif", frames, compression="zlib")
    peers = {
        "png": lambda: run("ffmpeg", "-i", folder / "png/%d.png", "-f", "null", "-"),
        "deflated.tif": lambda: tifffile.imread(folder / "deflated.tif"),
    }
    rows: list[list[object]] = []
    for name, peer in peers.items():
        ours = best_seconds(lambda: run(PROGRAM, "probe", folder / name, "--fps", 1))
        theirs = best_seconds(peer)
        rows.append([name, f"{ours * 1e3:.0f}", f"{theirs * 1e3:.0f}", f"{theirs / ours:.1f}x"])
    return rows


def main() -> None:
    rows, images = [], None
    for width, height, fps in SIZES:
        with tempfile.TemporaryDirectory() as name:
            folder, size = Path(name), f"{width}x{height}"
            title = f"{size} {fps} fps"
            frames, raw, point = simulate(folder, width, height, fps)
            source = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", size, "-r", fps, "-i", raw]
            for pixels in ("gray", "bgr24"):
                path = folder / f"{title} {pixels}.avi"
                run("ffmpeg", *source, "-c:v", "rawvideo", "-pix_fmt", pixels, path)
                rows.append(compare(path, point, fps))
            for bits, deep in [(8, frames), (16, frames.astype(np.uint16) << 4)]:
                path = camera_files.write_cine(folder / f"{title} {bits}.cine", deep, bits, fps)
                rows.append(compare(path, point, fps))
            images = images or compare_images(folder, frames)
    times = ["track, ms", "ffmpeg, ms", "ratio"]
    header = ["file", "MB", *times, *(f"from disk: {each}" for each in times)]
    print_table("Tracking a simulated reach, and ffmpeg's decoding alone, one thread", header, rows)
    header = ["files", "probe, ms", "ffmpeg or tifffile, ms", "ratio"]
    print_table("Decoding compressed images, all cores", header, images or [])


if __name__ == "__main__":
    main()
