"""Installs the release build into a scratch prefix."""

from program import ROOT, run_checked

RELEASE_BUILD = ROOT / "build"


def install_and_move(folder):
    """The prefix is not the one that was installed to, so no part can rely on an absolute path."""
    run_checked("cmake", "--install", RELEASE_BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")
