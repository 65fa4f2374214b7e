import os

import pytest
from installing import install_and_move


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    return install_and_move(tmp_path_factory.mktemp("install"))


@pytest.fixture(scope="session")
def libraries(prefix):
    return next(prefix.rglob("libhandtrace.so")).parent


@pytest.fixture(scope="session")
def environment(libraries):
    """That of a user who installed under a prefix of their own."""
    return os.environ | {
        "LD_LIBRARY_PATH": str(libraries),
        "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
    }
