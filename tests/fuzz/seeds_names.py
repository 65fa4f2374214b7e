"""Writes lists of pictures' names: counted, with a gap, in seconds, and with two numbers."""

import sys
from pathlib import Path

for number, form in enumerate(["frame{0}", "{1:.3f}", "cam2_{0:05}_12-30-{1:.2f}"]):
    names = [form.format(count, count / 50) for count in [8, 9, 10, 12, 13]]
    (Path(sys.argv[1]) / str(number)).write_text("\n".join(names))
