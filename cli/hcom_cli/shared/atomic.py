"""Writing a file so that a reader, or a crash, finds the old content or the new and never a part."""

# pathlib, tempfile and typing are left out, since every hook imports this module and each would slow it.
# ruff: noqa: PTH105, PTH107, PTH116, PTH118, PTH120

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedWriter


@contextmanager
def atomic_write(
    path: str | os.PathLike[str], *, mode: int = 0o600, keep_mode: bool = False, sync_folder: bool = False
) -> Iterator[BufferedWriter]:
    """Yields a draft that takes the place of `path` if the block succeeds, and is removed if it fails.

    A link at `path` is replaced, not followed. The file gets `mode` less the umask or, with `keep_mode`, the mode of
    the file that it replaces. `sync_folder` makes the new name survive a power cut too.
    """
    folder = os.path.dirname(path) or "."
    draft = os.path.join(folder, f".hcom-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if keep_mode:
                with suppress(FileNotFoundError):
                    os.fchmod(file.fileno(), os.stat(path).st_mode & 0o7777)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except BaseException as error:
        with suppress(OSError):
            os.remove(draft)
        if isinstance(error, OSError) and error.filename == draft:
            # The draft's name means nothing to the user.
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    if sync_folder:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
