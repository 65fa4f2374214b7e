"""The Debian package: what it holds and needs. `./dev prove` installs it in a clean system."""

import os
import re

import pytest
from installing import RELEASE_BUILD
from program import ROOT, run_checked

MAKE_DEB = ROOT / "packaging" / "make-deb"


def is_binary(path):
    return path.is_file() and not path.is_symlink() and path.read_bytes()[:4] == b"\x7fELF"


def owners(patterns):
    """The installed packages that hold each file."""
    found = {}
    for line in run_checked("dpkg", "--search", *patterns).stdout.splitlines():
        packages, path = line.rsplit(": ", 1)
        found.setdefault(os.path.basename(path), set()).add(packages.split(":")[0])
    return found


def check_dependencies(tree, binaries):
    control = (tree / "DEBIAN/control").read_text()
    depends = {each.split()[0] for each in re.search("Depends: (.*)", control)[1].split(",")}
    headers = run_checked("readelf", "--dynamic", *binaries).stdout
    needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", headers))
    assert {"libavcodec.so.59", "libXNNPACK.so.0"} <= needed
    found = owners([f"*/{name}" for name in needed | {"index.noun", "DejaVuSans.ttf"}])
    # Each build of OpenBLAS is a package of its own, and libopenblas0 asks for any one of them.
    depends.add("libopenblas0-pthread" if "libopenblas0" in depends else "")
    assert not [name for name, packages in found.items() if not packages & depends]


def test_the_package_is_whole_and_does_every_job(tmp_path):
    uncompressed = os.environ | {"DPKG_DEB_COMPRESSOR_TYPE": "none"}
    package = run_checked(MAKE_DEB, RELEASE_BUILD, tmp_path, env=uncompressed).stdout.strip()
    tree = tmp_path / "tree"
    run_checked("dpkg-deb", "--raw-extract", package, tree)
    run_checked("md5sum", "--check", "DEBIAN/md5sums", cwd=tree)
    for name in [
        "include/handtrace/run.h",
        "lib/libhandtrace.so",
        "lib/pkgconfig/handtrace.pc",
        "share/bash-completion/completions/handtrace",
        "share/doc/handtrace/copyright",
        "share/doc/handtrace/docs/licences.md",
        "share/man/man1/handtrace.1.gz",
    ]:
        assert (tree / "usr" / name).stat().st_size > 0

    binaries = list(filter(is_binary, tree.rglob("*")))
    assert len(binaries) == len(list(RELEASE_BUILD.glob("plugins/*"))) + 2
    assert ".symtab" not in run_checked("readelf", "--sections", *binaries).stdout
    assert not [path for path in binaries if bytes(ROOT / "src") in path.read_bytes()]
    check_dependencies(tree, binaries)

    (tmp_path / "jobs").mkdir()
    env = {"PATH": f"{tree}/usr/bin:/usr/bin:/bin"}
    run_checked(ROOT / "packaging" / "try-jobs", "all", cwd=tmp_path / "jobs", env=env)


@pytest.mark.parametrize("models", [[], ["hand_landmark_full", "palm_detection_full"]])
def test_no_package_is_made_without_the_right_models(tmp_path, models):
    folder = "$ENV{DESTDIR}/usr/lib/handtrace/models"
    script = [f'file(WRITE {folder}/{name}.tflite "")\n' for name in models]
    (tmp_path / "cmake_install.cmake").write_text(
        f"file(MAKE_DIRECTORY {folder})\n" + "".join(script)
    )
    assert "lacks the hand models" in run_checked(MAKE_DEB, tmp_path, tmp_path, expect=1).stderr
    assert not list(tmp_path.glob("*.deb"))
