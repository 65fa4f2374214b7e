"""The inputs that the manual's commands name, made small. All are simulated, but for real hands."""

import io
import shutil

import boards
import clips
import exports
import numpy as np
import pandas as pd
from discs import encode
from filmed_paths import minimum_jerk
from manual import blocks
from program import ffmpeg, handtrace, shared
from studies import FAST, as_csv

CHEAP = """
permutations = 20
trees = 10
mlp-layers = 4
mlp-epochs = 3
scatter-trials = 0
"""
CHEAP_GRASPS = """
lstm-epochs = 2
lstm-epoch-windows = 200
xgboost-rounds = 5
copies = 0
"""
SIDE = boards.looking((0, 0, 520), distortion=(-0.2, 0.05, 0, 0, 0))
TOP = boards.looking((0, 260, 500), focal=760)


def simulate(folder, options, settings=CHEAP):
    handtrace("simulate", "-o", folder, *options.split(), **FAST)
    with open(folder / "study.ini", "a") as ini:
        ini.write(settings)
    return folder


def pointing(folder, seed=1):
    """Samples with the columns `parallax`, `condition` and `target`."""
    simulate(
        folder, f"--samples-only --participants 3 --trials 12 --levels 3 --fps 100 --seed {seed}"
    )
    trials = pd.read_csv(folder / "trials.csv", dtype=str)
    trials["condition"] = trials.parallax.map({"-6": "near", "0": "level", "6": "far"})
    trials["target"] = np.resize(["left", "right"], len(trials))
    trials.to_csv(folder / "trials.csv", index=False)
    return folder


def grasps(folder, seed=1):
    options = f"--kind grasp --participants 3 --trials 9 --fps 60 --seed {seed}"
    return simulate(folder, options, CHEAP_GRASPS)


def discs(video, points, share=None, fps=100, size=(800, 600)):
    """Patterned discs that start at `points`, and go 100 px to the left as `share` rises to 1."""
    share = minimum_jerk((np.arange(70) - 28) / 30) if share is None else share
    frames = np.full((len(share), *size[::-1]), 60, np.uint8)
    dy, dx = np.mgrid[-20:21, -20:21]
    for frame, shift in zip(frames, 100 * share):
        whole, across = int(shift), dx + shift % 1
        inside = np.clip(14 - np.hypot(across, dy), 0, 1)
        disc = 60 + inside * (110 + 50 * np.sin(across / 3 + 1) * np.cos(dy / 3))
        for x, y in points:
            frame[y - 20 : y + 21, x - whole - 20 : x - whole + 21] = disc
    video.parent.mkdir(exist_ok=True)
    return encode(frames, video, "-preset", "ultrafast", "-crf", "12", fps=fps)


def filmed_study(folder):
    """Twelve tiny clips, whose parallax decides how far the disc goes."""
    folder.mkdir()
    rows = [["participant", "trial", "parallax", "video", "point_x", "point_y"]]
    for parallax in (-6, 6):
        video = clips.film(folder / f"{parallax}.mkv", 60 + 2 * parallax)
        rows += [
            [f"p{i % 2}", f"{parallax}_{i}", parallax, video.name, 30, 45 + i] for i in range(6)
        ]
    clips.write_trials(folder, rows)
    (folder / "study.ini").write_text(CHEAP)
    return folder


def real_hand(video, camera, first, end):
    source = shared(f"footage/desk-pointing/cam{camera}_test.mp4")

    trim = f"trim=start_frame={first}:end_frame={end},setpts=PTS-STARTPTS"
    ffmpeg("-i", source, "-vf", trim, "-preset", "ultrafast", "-crf", 16, video)


def board_videos(folder, prefix=""):
    """A board that rests in ten places, for 0.6 s each."""
    texture, places = boards.pattern(), boards.places(10, 4)
    for name, camera in (("side", SIDE), ("top", TOP)):
        frames = np.repeat([boards.picture(camera, texture, place) for place in places], 3, 0)
        encode(frames, folder / f"{prefix}{name}.mp4", "-preset", "ultrafast", "-crf", "12", fps=5)
    corners = {"top-left": (-120, 80, 0), "top-right": (120, 80, 0), "bottom-left": (-120, -80, 0)}
    write_points(folder / "corners.csv", corners, axes="")


def write_points(path, places, axes="xyz", cameras={"side": SIDE, "top": TOP}):
    rows = [
        [camera, point, *cameras[camera].project([place])[0].round(1), *place[: len(axes)]]
        for camera in cameras
        for point, place in places.items()
    ]
    path.write_text(as_csv([["camera", "point", "pixel_x", "pixel_y", *axes], *rows]))


def features_of(study):
    handtrace("features", study, "-o", study.parent / "features.csv", **FAST)


# Below, a function for each page fills the folder that its commands run in.


def for_README(folder):
    """The table that it shows, repeated for a second participant."""
    shown = pd.read_csv(io.StringIO(blocks("README", "csv")[0].text))
    for row in shown.itertuples():
        video = discs(folder / "my-study" / row.video, [(row.point_x, row.point_y)])
    shutil.copy(folder / "my-study" / shown.video[0], folder / "clip.mp4")
    trials = pd.concat([shown, shown.assign(participant="p99")])
    trials.to_csv(video.with_name("trials.csv"), index=False)
    path = 100 + minimum_jerk((np.arange(160) - 40) / 80)[:, None, None] * [[200, 20], [250, 30]]
    name = "dlc/p01_t01DLC_resnet50_ReachMar3shuffle1_100000.csv"
    exports.save(folder / name, exports.deeplabcut(["Wrist", "IndexTip"], path))


def for_batch(folder):
    filmed_study(folder / "my-study")


def for_calibration(folder):
    board_videos(folder)
    shutil.copy(folder / "side.mp4", folder / "board.mp4")
    shutil.copy(folder / "side.mp4", folder / "desk.mp4")
    discs(folder / "ruler.mp4", [], np.zeros(2))
    places = np.random.default_rng(0).uniform(-120, 120, (12, 3)).round()
    write_points(folder / "frame.csv", dict(enumerate(places)))
    flat = dict(enumerate(places * (1, 1, 0)))
    write_points(folder / "marks.csv", flat, "xy", {"desk": boards.looking((0, -200, 520))})


def for_classification(folder):
    """`classify` reads no study.ini, so the table is narrow, and too short for shuffles."""
    features_of(pointing(folder / "my-study"))
    table = pd.read_csv(folder / "features.csv").groupby(["participant", "parallax"]).head(1)
    columns = ["participant", "trial", "parallax", "reactTime", "movementTime", "maxVel"]
    table[columns].to_csv(folder / "features.csv", index=False)


def for_effects(folder):
    features_of(pointing(folder / "my-study"))


def for_grasp(folder):
    grasps(folder / "new-user", seed=2)


def for_grasp_evaluation(folder):
    grasps(folder / "my-study")


def for_hands(folder):
    """The hand only points, so the times are arbitrary."""
    real_hand(folder / "reach.mp4", 0, 40, 61)
    real_hand(folder / "other.mp4", 1, 40, 61)
    for name in ("grasp.mp4", "new.mp4"):
        shutil.copy(folder / "reach.mp4", folder / name)
    (folder / "study").mkdir()
    rows = [[name, 1, f"../{name}.mp4", 0.37, 0.66] for name in ("reach", "other", "new")]
    header = ["participant", "trial", "video", "onset_time", "grasp_time"]
    clips.write_trials(folder / "study", [header, *rows])


def for_import(folder):
    (folder / "data").mkdir()
    share = minimum_jerk((np.arange(80) - 20) / 40)[:, None, None]
    for index in range(12):
        path = 100 + share * np.array([[200 + 100 * (index % 2) + index, 20, 10]])
        name = f"p{index // 6}_{('near', 'far')[index % 2]}_{index}.c3d"
        exports.save(folder / "data" / name, exports.c3d(["RIDX"], path))


def for_long_recordings(folder):
    """Four reaches and their returns."""
    there = minimum_jerk((np.arange(24) - 9) / 12)
    share = np.concatenate([(0.7 + 0.3 * (i % 2)) * np.r_[there, 1 - there] for i in range(4)])
    discs(folder / "long.mp4", [(577, 470)], share, fps=30, size=(608, 496))


def for_models(folder):
    pointing(folder / "my-study")
    pointing(folder / "new-study", seed=2)


def for_papers(folder):
    pointing(folder / "my-study")
    grasps(folder / "grasps")


def for_parallax(folder):
    board_videos(folder, "board-")
    mocap = simulate(
        folder / "optotrak", "--kind parallax --samples-only --participants 1 --fps 100"
    )
    samples, trials = (pd.read_csv(mocap / name) for name in ("samples.csv", "trials.csv"))
    x, y, z = (1000 * samples[axis] for axis in "xyz")
    samples.assign(x=x, y=620 - z, z=310 + y).to_csv(mocap / "samples.csv", index=False)
    trials = trials.assign(object_x=1000 * trials.object_x, object_z=310 + 1000 * trials.object_y)
    trials.drop(columns=["object_y", "length_unit"], errors="ignore").to_csv(
        mocap / "trials.csv", index=False
    )
    (mocap / "study.ini").unlink()

    discs(folder / "side-only" / "1.mp4", [(130, 50)], size=(160, 96))
    rows = [["participant", "trial", "video", "point_x", "point_y"], ["p1", 1, "1.mp4", 130, 50]]
    clips.write_trials(folder / "side-only", rows)
    boards.save(folder / "scale.json", [{"scale": 2, "origin": [26, 50]}], unit="mm")


def for_review(folder):
    handtrace("run", filmed_study(folder / "my-study"), "-o", folder / "results", **FAST)
    discs(folder / "reach.mp4", [(577, 470)])
    (folder / "fixes.csv").write_text("edit,frame,pixel_x,pixel_y\npoint,65,477,471\n")
    (folder / "study").mkdir()
    marks = [
        ["mark", "../reach.mp4", x, y, 100 + 2 * x, 500 - 2 * y] for x in (0, 200) for y in (0, 150)
    ]
    header = ["edit", "video", "x", "y", "pixel_x", "pixel_y"]
    (folder / "study" / "corrections.csv").write_text(as_csv([header, *marks]))


def for_smoothing(folder):
    pointing(folder / "my-study")
    video = clips.film(folder / "clip.mkv")
    handtrace("track", video, "--point", "30,48", "-o", folder / "track.csv", **FAST)


def for_starting(folder):
    """A start by motion needs the outline of a finger, so the clips are the simulator's."""
    options = "--participants 1 --trials 2 --fps 100 --width 320 --height 240"
    study = simulate(folder / "study", options)
    trials = pd.read_csv(study / "trials.csv")
    trials.loc[1, ["point_x", "point_y"]] = np.nan
    trials.to_csv(study / "trials.csv", index=False)


def for_studies(folder):
    video = clips.film(folder / "clip.mkv")
    (folder / "my-study").mkdir()
    for index in range(12):
        name = f"p{index // 6}_{('near', 'far')[index % 2]}_{index}.mkv"
        shutil.copy(video, folder / "my-study" / name)


def for_tracking(folder):
    discs(folder / "reach.mp4", [(577, 470), (597, 382)])
    discs(folder / "grasp.mp4", [(360, 269), (314, 75)])


def for_triangulation(folder):
    real_hand(folder / "side.mp4", 0, 24, 110)
    real_hand(folder / "top.mp4", 1, 24, 110)
    cameras = shared("footage/desk-pointing")
    handtrace("calibrate", "convert", cameras, "-o", folder / "cameras.json", **FAST)


def for_video(folder):
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "color=gray:800x600:r=500:d=1",
        "-preset",
        "ultrafast",
        folder / "reach.mp4",
    )


def for_others(folder):
    pointing(folder / "my-study")


def prepare(page, folder):
    globals().get(f"for_{page.replace('-', '_')}", for_others)(folder)
