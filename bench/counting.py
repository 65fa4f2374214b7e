"""Counts the frames that a command decodes, in all its processes."""

import os
import subprocess
from pathlib import Path


class DecodeCounter:
    def __init__(self, folder: Path) -> None:
        library, self.tally = folder / "count_decodes.so", folder / "decoded"
        source = Path(__file__).parent / "preload" / "count_decodes.c"
        flags = subprocess.check_output(["pkg-config", "--cflags", "libavcodec"], text=True)
        build = ["cc", "-shared", "-fPIC", *flags.split(), str(source), "-o", str(library)]
        subprocess.run(build, check=True)
        self.tally.write_bytes(b"")
        self.environment = os.environ | {
            "LD_PRELOAD": str(library),
            "DECODED": str(self.tally),
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }

    def take(self) -> int:
        """The frames decoded under `environment` since the last call."""
        count = self.tally.stat().st_size
        self.tally.write_bytes(b"")
        return count
