"""A table past a stated limit is refused before it has filled the memory."""

import gzip

from program import handtrace
from studies import FAST


def test_too_many_samples_are_refused_by_their_count_of_lines(tmp_path):
    """The broken row would be the message, if the rows were read until the limit is reached.
    The zero bytes, which gzip ignores, make the file look large."""
    rows, blank = gzip.compress(b"0,1,2\n" * 100_000), gzip.compress(b"\n" * 1_000_000)
    start = gzip.compress(b"t,x,y\n") + rows * 11 + gzip.compress(b"broken\n")
    (tmp_path / "in.csv.gz").write_bytes(start + blank * 200 + bytes(20_000_000))
    message = handtrace("smooth", tmp_path / "in.csv.gz", expect=1, **FAST).stderr
    assert "limit of 200000000 samples" in message
    (tmp_path / "in.csv.gz").write_bytes(start + blank * 2 + bytes(20_000_000))
    assert "'broken'" in handtrace("smooth", tmp_path / "in.csv.gz", expect=1, **FAST).stderr


def test_too_many_columns_are_refused(tmp_path):
    (tmp_path / "in.csv").write_text("t,x,y," + ",".join(f"c{i}" for i in range(19_998)))
    assert "limit of 20000 columns" in handtrace("smooth", tmp_path / "in.csv", expect=1).stderr
