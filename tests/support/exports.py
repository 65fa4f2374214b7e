"""Writes simulated recordings in the layouts of other tools.

Each writer takes names, and positions as an array of frame, point and axis with NaN for missing.
"""

import struct

import numpy as np


def walk(frames=40, points=2, axes=3, seed=1):
    """Simulated positions of three decimals, with one of the last point's missing."""
    steps = np.random.default_rng(seed).normal(size=(frames, points, axes))
    positions = (300 + steps.cumsum(axis=0)).round(3)
    positions[frames // 2, -1] = np.nan
    return positions


def lines(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def cells(values, missing=""):
    return [missing if value != value else value for value in np.ravel(values).tolist()]


def spaced(names, width=3):
    return [cell for name in names for cell in [name] + [""] * (width - 1)]


def trc(names, positions, rate=60, unit="mm", first=1, start=0.0, true_rate=None):
    rows = [
        ["PathFileType", 4, "(X/Y/Z)", "a.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [rate, rate, len(positions), len(names), unit],
        ["Frame#", "Time", *spaced(names)],
        ["", "", *(f"{axis}{i + 1}" for i in range(len(names)) for axis in "XYZ")],
        [],
    ]
    for i, frame in enumerate(positions):
        rows.append([first + i, f"{start + i / (true_rate or rate):.3f}", *cells(frame)])
    return lines(rows, "\t")


def vicon(names, positions, rate=100, first=1, force_rows=3):
    force = [["Devices"], [1000], ["", "", "Plate - Force"], ["Frame", "Sub Frame", "Fx"]]
    force += [["", "", "N"], *([first + i // 10, i % 10, 0.5] for i in range(force_rows)), []]
    rows = [["Trajectories"], [rate], ["", "", *spaced(names)]]
    rows += [["Frame", "Sub Frame", *"XYZ" * len(names)], ["", "", *["mm"] * 3 * len(names)]]
    rows += [[first + i, 0, *cells(frame)] for i, frame in enumerate(positions)]
    return lines(force + rows + [[]] + force[:8])


def qualisys(names, positions, rate=100, header=True, times=True):
    rows = [["NO_OF_FRAMES", len(positions)], ["FREQUENCY", rate], ["DATA_INCLUDED", "3D"]]
    rows += [["EVENT", "go", 2, 0.01]] * 20 + [["MARKER_NAMES", *names]]
    columns = [f"{name} {axis}" for name in names for axis in "XYZ"]
    rows += [["Frame", "Time"] * times + columns] * header
    for i, frame in enumerate(positions):
        rows.append([i + 1, f"{i / rate:.5f}"] * times + cells(frame, "0.000"))
    return lines(rows, "\t")


def motive(names, positions, rate=120, kinds=None):
    keys = ["Format Version", "1.23", "Take Notes", "", "Capture Frame Rate", 2 * rate]
    rows = [
        keys + ["Export Frame Rate", rate, "Length Units", "Millimeters"],
        [],
        ["", "Type", *np.repeat(kinds or ["Marker"] * len(names), 3)],
        ["", "Name", *np.repeat(names, 3)],
        ["", "ID", *["1"] * 3 * len(names)],
        ["", "", *["Position"] * 3 * len(names)],
        ["Frame", "Time (Seconds)", *"XYZ" * len(names)],
    ]
    return lines(rows + [[i, f"{i / rate:.6f}", *cells(at)] for i, at in enumerate(positions)])


def with_scores(positions, scores):
    return np.dstack([positions, np.broadcast_to(scores, positions.shape[:2])])


def deeplabcut(names, positions, likelihood=0.99, individuals=None):
    rows = [["scorer", *["DLC_resnet50"] * 3 * len(names)]]
    rows += [["individuals", *np.repeat(individuals, 3)]] if individuals else []
    rows += [
        ["bodyparts", *np.repeat(names, 3)],
        ["coords", *["x", "y", "likelihood"] * len(names)],
    ]
    return lines(
        rows + [[i, *cells(at)] for i, at in enumerate(with_scores(positions, likelihood))]
    )


def sleap(names, positions, tracks=("",)):
    """The points are the nodes of one track after another. A track that is not seen has no row."""
    parts = [f"{name}.{part}" for name in names for part in ("x", "y", "score")]
    rows = [["track", "frame_idx", "instance.score", *parts]]
    for i, frame in enumerate(with_scores(positions, 0.4)):
        for track, nodes in zip(tracks, np.split(frame, len(tracks))):
            rows += [[track, i, 0.9, *cells(nodes)]] * (not np.isnan(nodes[:, 0]).all())
    return lines(rows)


def dltdv(names, positions):
    rows = [[f"{name}_{axis}" for name in names for axis in "XYZ"[: positions.shape[2]]]]
    return lines(rows + [cells(frame, "NaN") for frame in positions])


def tracker(names, positions, times):
    rows = [["#multi:"], ["", *spaced(names, 2)]] if len(names) > 1 else [names]
    rows += [["t", *"xy" * positions.shape[1]]]
    return lines(rows + [[time, *cells(at)] for time, at in zip(times, positions)], "\t")


def kinovea_csv(names, positions, times):
    rows = [["Time", *(f"{name}/0/{axis}" for name in names for axis in "XY")]]
    rows += [[time, *cells(at)] for time, at in zip(times, positions)]
    quoted = [[f'"{cell}"'.replace(".", ",") if cell != "" else "" for cell in row] for row in rows]
    return lines(quoted, ";")


def kinovea_xml(names, positions, times, unit="mm"):
    rows = []
    for name, track in zip(names, positions.swapaxes(0, 1)):
        rows += [[""], ["Track"], ["Label :", name], [f"Coords (x,y:{unit}; t:time)"], list("xyt")]
        rows += [[*at, time] for at, time in zip(track, times) if not np.isnan(at[0])]
    body = "".join(
        "<Row>" + "".join(f"<Cell><Data>{cell}</Data></Cell>" for cell in row) + "</Row>\n"
        for row in rows
    )
    sheet = f"<Worksheet><Table>{body}</Table></Worksheet>"
    return f'\ufeff<?xml version="1.0"?><Workbook>{sheet}</Workbook>'


def c3d_numbers(values, processor, real):
    if not real:
        words = np.rint(values).astype(np.int64) % 65536
        return words.astype(">u2" if processor == "mips" else "<u2").tobytes()
    if processor == "dec":
        halves = (4 * np.ravel(values)).astype("<f4").view("<u2").reshape(-1, 2)
        return halves[:, ::-1].tobytes()
    return np.asarray(values, ">f4" if processor == "mips" else "<f4").tobytes()


def c3d_entry(group, name, value, processor):
    if value is None:
        body = b""
    elif isinstance(value, float):
        body = bytes([4, 0]) + c3d_numbers([value], processor, True)
    elif isinstance(value[0], str):
        width = max(len(text.encode()) for text in value) + 1
        body = bytes([255, 2, width, len(value)]) + b"".join(t.encode().ljust(width) for t in value)
    else:
        body = bytes([2, 1, len(value)]) + c3d_numbers(value, processor, False)
    link = c3d_numbers([len(body) + 3], processor, False)
    return struct.pack("bb", len(name), group) + name.encode() + link + body + b"\0"


def c3d(names, positions, rate=100.0, processor="intel", scale=-1.0, first=1, count="", angles=()):
    """`count` is how a long file gives its frames: FRAMES, LONG_FRAMES, TRIAL, wrapped, or not."""
    frames, last, analog = len(positions), first + len(positions) - 1, 3
    clip = (lambda n: n % 65536) if count == "wrapped" else (lambda n: min(n, 65535))
    point = {"USED": [len(names)], "FRAMES": [clip(frames)], "SCALE": scale, "RATE": float(rate)}
    point |= {"UNITS": ["mm"], "LABELS": names[:255]}
    point |= {"LABELS2": names[255:]} if names[255:] else {}
    point |= {"ANGLES": angles} if angles else {}
    point |= {count: float(frames)} if count.endswith("FRAMES") else {}
    entries = [(3, name, value) for name, value in point.items()] + [(-3, "POINT", None)]
    if count == "TRIAL":
        entries += [(-1, "TRIAL", None), (1, "ACTUAL_START_FIELD", divmod(first, 65536)[::-1])]
        entries += [(1, "ACTUAL_END_FIELD", divmod(last, 65536)[::-1])]
    section = b"".join(c3d_entry(*entry, processor) for entry in entries)
    blocks = (len(section) + 6) // 512 + 1
    kind = 84 + ["intel", "dec", "mips"].index(processor)
    header = b"\2\x50" + c3d_numbers([len(names), analog, clip(first), clip(last), 0], processor, 0)
    header += c3d_numbers([scale], processor, 1) + c3d_numbers([blocks + 2, 1], processor, 0)
    header += c3d_numbers([rate], processor, 1)
    # A point that is not seen keeps a stale place, so that only its residual tells.
    stored = np.nan_to_num(positions, nan=7) / (scale if scale > 0 else 1)
    stored = with_scores(stored, np.where(np.isnan(positions[..., 0]), -1, 3)).reshape(frames, -1)
    data = c3d_numbers(np.hstack([stored, np.full((frames, analog), 9)]), processor, scale < 0)
    section = (bytes([1, 80, blocks, kind]) + section).ljust(512 * blocks, b"\0")
    return header.ljust(512, b"\0") + section + data + bytes(-len(data) % 512)


def one_of_each(frames=40):
    """By format: the content, its positions in millimetres or pixels, and its rate."""
    solid, flat, names = walk(frames), walk(frames, axes=2), ["pt1", "pt2"]
    times = [f"{i / 25:.2f}" for i in range(frames)]
    timecodes = [f"0:00:{i // 25:02}:{4 * (i % 25):02}" for i in range(frames)]
    return {
        "c3d": (c3d(names, solid), solid, 100),
        "trc": (trc(names, solid), solid, 60),
        "vicon": (vicon(names, solid), solid, 100),
        "qualisys": (qualisys(names, solid), solid, 100),
        "motive": (motive(names, solid), solid, 120),
        "kinovea-xml": (kinovea_xml(names, flat, timecodes), flat, 25),
        "kinovea-csv": (kinovea_csv(names, flat, times), flat, 25),
        "tracker": (tracker(names, flat, times), flat, 25),
        "sleap": (sleap(names, flat), flat, None),
        "deeplabcut": (deeplabcut(names, flat), flat, None),
        "dltdv": (dltdv(names, solid), solid, None),
    }


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
