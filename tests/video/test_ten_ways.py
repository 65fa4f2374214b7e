"""One simulated reach gives one peak speed, however its clip was saved."""

from program import ffmpeg, handtrace
from studies import FAST, as_csv, record, table

H264 = ["-pix_fmt", "yuv420p", "-preset", "veryfast", "-crf", 16]
WAYS = {
    "b-frames.mp4": [*H264, "-bf", 3],
    "mjpeg.avi": ["-c:v", "mjpeg", "-q:v", 3],
    "raw.avi": ["-c:v", "rawvideo", "-pix_fmt", "gray"],
    "dim 16 bits.mkv": ["-c:v", "ffv1", "-vf", "format=gray16le,lut=c0=400+val/200"],
    "lying.mp4": [*H264, "-vf", "transpose=clock"],
    "variable.mp4": [*H264, "-vf", "select='lt(mod(n,7),4)'", "-vsync", "passthrough"],
    "interlaced.mp4": [*H264, "-vf", "interlace=lowpass=0", "-flags", "+ildct+ilme"],
    "slow motion.mp4": [*H264, "-vf", "setpts=N/30/TB", "-r", 30, "-movflags", "use_metadata_tags"]
    + ["-metadata", "com.android.capture.fps=480"],
    "milliseconds.mkv": H264,
    "narrow pixels.mp4": [*H264, "-vf", "scale=iw*3/4:ih,setsar=4/3"],
    "repeats.mp4": [*H264, "-vf", "select='mod(n+1,9)',fps=480"],
    "images/frame%d.png": ["-pix_fmt", "gray", "-compression_level", 1],
}


def test_peak_speed_is_within_one_percent(tmp_path):
    source, study = tmp_path / "source", tmp_path / "study"
    design = ["--participants", 1, "--trials", 2, "--fps", 480, "--seed", 11]
    handtrace("simulate", "-o", source, *design, **FAST)
    first = table(source / "trials.csv")[0]
    (study / "images").mkdir(parents=True)
    outputs = [word for name, options in WAYS.items() for word in [*options, study / name]]
    ffmpeg("-i", source / first["video"], *outputs)
    turn = ["-c", "copy", "-metadata:s:v", "rotate=90"]
    ffmpeg("-i", study / "lying.mp4", *turn, study / "rotated.mp4")
    names = [name.split("/")[0].replace("lying", "rotated") for name in WAYS]
    rows = [[1, name, name, 480 if name == "images" else ""] for name in names]
    rows.insert(0, [1, "source", source / first["video"], ""])
    (study / "trials.csv").write_text(as_csv([["participant", "trial", "video", "fps"], *rows]))
    point = f"{first['point_x']},{first['point_y']}"
    handtrace("run", study, "-o", tmp_path / "out", "--point", point, **FAST)
    speeds = {row["trial"]: float(row["maxVel"]) for row in table(tmp_path / "out/features.csv")}
    print({name: round(100 * (speed / speeds["source"] - 1), 3) for name, speed in speeds.items()})
    assert list(speeds) == ["source", *names]
    assert max(speeds.values()) / min(speeds.values()) < 1.01
    repeated = {
        trial["trial"] for trial in record(tmp_path / "out")["trials"] if trial["repeated_frames"]
    }
    assert repeated == {"repeats.mp4"}
