"""Kingfisher's scanner, loaded on first need. Only detection is used: its validation and revocation call providers."""

import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_loading = threading.Lock()


def cache_folder() -> Path:
    return Path(settings.HCOM_DIR, "scanner-cache")


def _release_folder() -> Path:
    return cache_folder() / version("kingfisher-secret-scanner")


def is_compiled() -> bool:
    """Whether the installed release's rules are in the cache, from which they load ten times as fast."""
    return any(_release_folder().glob("*"))


def load_scanner() -> "Scanner":
    """The first call takes a while, so make it outside `writing()`. Other threads run meanwhile."""
    with _loading:
        return _scanner()


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules(cache_dir=_release_folder()), base64=False)
