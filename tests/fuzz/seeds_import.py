"""Writes a few frames in each format that import reads, and in some dialects."""

import sys
from pathlib import Path

import exports

NAMES, SOLID, FLAT = ["Ann:A b", "Bo:A b"], exports.walk(4), exports.walk(4, axes=2)
SEEDS = {name: entry[0] for name, entry in exports.one_of_each(4).items()} | {
    "dec": exports.c3d(NAMES, SOLID, processor="dec", count="LONG_FRAMES", angles=NAMES[:1]),
    "mips": exports.c3d(NAMES, SOLID, processor="mips", scale=0.1, count="TRIAL"),
    "bare": exports.qualisys(NAMES, SOLID, header=False, times=False),
    "animals": exports.deeplabcut(["a", "a"], FLAT, 0.5, ["l", "r"]),
    "tracks": exports.sleap(["a"], FLAT, ["l", "r"]),
    "cameras": exports.dltdv(["pt1_cam1", "pt1_cam2"], FLAT),
    "counted": exports.kinovea_xml(NAMES, FLAT, [0, 1, 1, 3]),
    "framed": "mass A\nt (ms),x (cm),y (cm),frame\n0,1,2,3\n3.3E1,1,2,4\n1.0E2,1,2,6\n",
}

for name, content in SEEDS.items():
    exports.save(Path(sys.argv[1]) / name, content)
