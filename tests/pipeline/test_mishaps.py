"""Runs that are killed, run out of room, meet each other, or meet a decoder that fails."""

import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from batches import RUN, Bench, own_packet_size
from program import PROGRAM, ROOT, handtrace
from studies import files_in, record

VICTIM = "p01_t02.mp4"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    bench = Bench.tracked(tmp_path_factory.mktemp("original"))
    bench.packet = own_packet_size(bench.study, VICTIM)
    library, source = bench.folder / "mishaps.so", ROOT / "bench" / "preload" / "mishaps.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library], check=True)
    bench.shim = {"LD_PRELOAD": library, "CHANGES": bench.counter.tally}
    return bench


@pytest.fixture
def bench(original, tmp_path):
    return original.copy(tmp_path)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def children(process):
    return [
        int(pid)
        for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    ]


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ")[-1][0] == "Z"
    except OSError:
        return True


def start_hanging(original, bench):
    """A run whose one remaining worker has begun to decode, and will not finish."""
    bench.change_trials(
        lambda rows: [r | {"end_frame": 50 if r["video"] == VICTIM else ""} for r in rows]
    )
    bench.counter.take()
    process = bench.start(HANGING_BYTES=original.packet)
    return process, wait_for(lambda: children(process))[0]


def change_study(bench):
    """Gives the next run results to add, to replace and to remove. Keeps the folder as it was."""
    bench.run()
    shutil.copytree(bench.out, bench.folder / "before")
    bench.change_trials(lambda rows: [rows[0] | {"trial": "new"}, *rows[1:3]])


def restore(bench):
    shutil.rmtree(bench.out)
    shutil.copytree(bench.folder / "before", bench.out)


def test_killed_at_random_changes_to_the_folder_it_resumes(original, bench):
    change_study(bench)
    earlier, study = files_in(bench.out), files_in(bench.study)
    bench.run(**original.shim)
    calls, unbroken = bench.decoded, bench.everything()
    assert calls > 20
    for call in random.Random(1).sample(range(1, calls + 1), 14):
        restore(bench)
        bench.run(**original.shim, KILL_AT=call, expect=-signal.SIGKILL)
        found, told = files_in(bench.out), record(bench.out)
        listed = {name: found.get(name) for name in [*told["files"], "run.json"]}
        assert not told["finished"] or listed in [earlier, unbroken[0]], call
        bench.run()
        assert bench.everything() == unbroken and bench.decoded == 0, call
    assert files_in(bench.study) == study


def test_the_build_under_test_recovers_from_a_crash_and_a_kill(original, bench):
    bench.start_checked(trials=2)
    bench.run(expect=1, DEADLY_BYTES=original.packet)
    bench.run(**original.shim, KILL_AT=12, expect=-signal.SIGKILL)
    bench.run()
    assert [trial["status"] for trial in record(bench.out)["trials"]] == ["used", "used"]


def test_killed_at_random_frames_it_resumes(original, bench):
    shutil.rmtree(bench.out)
    bench.run()
    unbroken = bench.everything()
    for frames in random.Random(2).sample(range(1, original.all_frames), 4):
        shutil.rmtree(bench.out)
        process = bench.start()
        wait_for(lambda: bench.counter.tally.stat().st_size >= frames)
        process.kill()
        process.wait()
        bench.run()
        assert bench.everything() == unbroken


def test_a_second_command_is_refused_and_lock_and_workers_die_with_the_first(original, bench):
    process, worker = start_hanging(original, bench)
    try:
        assert "another handtrace is writing" in bench.run(expect=1).stderr
        assert "another handtrace" in handtrace("simulate", "-o", bench.out, expect=1).stderr
    finally:
        process.kill()
        process.wait()
    wait_for(lambda: is_gone(worker))
    bench.run()
    assert bench.decoded < original.all_frames / 2


@pytest.mark.parametrize(
    "fault, words",
    [("DEADLY_BYTES", "died"), ("HANGING_BYTES", "it hung"), ("UNREAD_BYTES", "the disk failed")],
)
def test_a_failing_decoder_costs_one_clip_which_is_tried_again(original, bench, fault, words):
    shutil.rmtree(bench.out)
    (bench.study / "p01_t04.mp4").write_bytes(b"no video")
    bench.run("--patience", 2, expect=1, **{fault: original.packet})
    trials = record(bench.out)["trials"]
    assert [trial["status"] == "failed" for trial in trials] == [False, True, False, True]
    assert words in trials[1]["reason"] and VICTIM in trials[1]["reason"]
    bench.run(expect=1)
    assert 0 < bench.decoded < original.all_frames / 2
    again = bench.run(expect=1).stderr
    assert "nothing has changed" in again and "p01_t04.mp4" in again
    bench.assert_as_cold(expect=1)


@pytest.mark.parametrize("whole_run", [False, True])
def test_a_pause_is_no_hang(bench, whole_run):
    shutil.rmtree(bench.out)
    bench.counter.take()
    process = bench.start("--patience", 1)
    workers = wait_for(lambda: children(process))
    paused = workers + [process.pid] * whole_run
    for pid in paused:
        os.kill(pid, signal.SIGSTOP)
    time.sleep(1.5)
    for pid in reversed(paused):
        os.kill(pid, signal.SIGCONT)
    assert process.wait() == 0


def test_a_video_that_changes_while_it_is_tracked_fails(original, bench):
    bench.change_trials(lambda rows: [r | {"end_frame": 50} for r in rows])
    process = bench.start("--threads", 1)
    wait_for(lambda: children(process))
    process.send_signal(signal.SIGSTOP)
    for video in bench.study.glob("*.mp4"):
        video.write_bytes(video.read_bytes() + b"\0\0\0\x08free")
    process.send_signal(signal.SIGCONT)
    assert process.wait() == 1
    assert any("changed while" in trial.get("reason", "") for trial in record(bench.out)["trials"])


def test_a_disk_that_fills_at_any_moment_leaves_old_or_new_results(original, bench):
    change_study(bench)
    earlier = files_in(bench.out)
    bench.run(**original.shim)
    calls, later, refusals = bench.decoded, files_in(bench.out), 0
    for call in range(1, calls, 3):
        restore(bench)
        code = bench.start(**original.shim, FULL_AT=call).wait()
        assert (code, files_in(bench.out)) in [(1, earlier), (0, later)], call
        refusals += code
    assert refusals > 3


def test_a_real_disk_that_is_full_or_read_only(bench):
    run = " ".join([f"'{PROGRAM}'", *RUN])
    script = f"""mv out kept && mkdir out && mount -t tmpfs -o size=2m none out || exit 77
        cp -r kept/. out && cat /dev/zero >out/filler 2>/dev/null
        truncate -s -30k out/filler; {run} --window 120 2>full; echo $?
        rm out/filler; mount -o remount,bind,ro out; {run} --window 120 2>locked; echo $?
        cp -r out after"""
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("no file system can be mounted here")
    command = ["unshare", "-rm", "sh", "-c", script]
    result = subprocess.run(command, cwd=bench.folder, capture_output=True, text=True)
    if result.returncode == 77:
        pytest.skip("no tmpfs can be mounted here")
    assert result.stdout.split() == ["1", "1"]
    assert "No space left" in (bench.folder / "full").read_text()
    assert "Read-only" in (bench.folder / "locked").read_text()
    assert files_in(bench.folder / "after") == files_in(bench.folder / "kept")


def test_a_file_that_appears_during_the_run_is_not_overwritten(bench):
    shutil.rmtree(bench.out)
    process = bench.start()
    wait_for(lambda: children(process))
    process.send_signal(signal.SIGSTOP)
    (bench.out / "features.csv").write_text("mine")
    process.send_signal(signal.SIGCONT)
    assert process.wait() == 1 and files_in(bench.out) == {"features.csv": b"mine"}
