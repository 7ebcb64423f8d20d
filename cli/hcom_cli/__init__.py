# Import nothing more here: a hook in a session that has not joined must start in a few milliseconds.
from hcom_cli.shared import __version__

__all__ = ["__version__"]
