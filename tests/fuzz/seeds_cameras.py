"""Writes three tiny frames in each camera's format."""

import sys
from pathlib import Path

import numpy as np
import tifffile

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from camera_files import write_cine, write_norpix, write_photron  # noqa: E402

COLOUR = np.random.default_rng(1).integers(0, 256, (3, 10, 12, 3), np.uint8)
GREY = COLOUR[..., 0]
DEEP = GREY.astype(np.uint16) * 3
SECONDS = [0, 0.002, 0.005]

folder = Path(sys.argv[1])
write_cine(folder / "grey.cine", DEEP, 16, 500, SECONDS, notes=[1])
write_cine(folder / "bayer.cine", DEEP, 10, 500, filters=3, turn=(1, 0, 90))
write_cine(folder / "colour.cine", COLOUR, 16, 500, SECONDS)
write_norpix(folder / "mosaic.seq", DEEP, 16, SECONDS, version=3, kind=101)
write_norpix(folder / "colour.seq", COLOUR, 8, SECONDS, kind=200)
for name in ["a.cih", "a.cihx"]:
    write_photron(folder / name, DEEP, 12, 500, step=2).with_suffix(".mraw").unlink()
for name, frames, options in [
    ("plain", DEEP, {"rowsperstrip": 4}),
    ("big", DEEP, {"bigtiff": True, "byteorder": ">", "compression": "zlib"}),
    ("tiled", COLOUR, {"tile": (16, 16), "photometric": "rgb"}),
    ("planes", COLOUR.transpose(0, 3, 1, 2), {"planarconfig": "separate", "photometric": "rgb"}),
    ("ome", DEEP, {"ome": True}),
    ("shaped", DEEP, {"truncate": True}),
    ("imagej", DEEP, {"imagej": True, "truncate": True}),
]:
    tifffile.imwrite(folder / f"{name}.tif", frames, **{"photometric": "minisblack", **options})
