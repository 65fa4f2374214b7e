"""Every fuzz target survives its seeds and a fixed series of mutations of them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM, ROOT

HERE = Path(__file__).parent
TARGETS = sorted(path.stem.removeprefix("fuzz_") for path in HERE.glob("fuzz_*.c"))


@pytest.mark.parametrize("name", TARGETS)
def test_target_survives_its_mutated_seeds(name, tmp_path):
    seeds = tmp_path / "seeds"
    seeds.mkdir()
    environment = {**os.environ, "TMPDIR": str(tmp_path), "PYTHONPATH": str(ROOT / "tests/support")}
    subprocess.run([sys.executable, HERE / f"seeds_{name}.py", seeds], check=True, env=environment)
    command = [PROGRAM.parent / "tests" / f"fuzz_{name}", *sorted(seeds.iterdir())]
    result = subprocess.run(command, capture_output=True, timeout=300, env=environment)
    message = result.stderr.decode(errors="replace")
    assert result.returncode == 0, f"{message}\nThe input is left under {tmp_path}"
