"""The errors of the Python API. They are defined in `shared`, whose code the server runs too."""

from hcom_cli.shared.errors import CliError, Unreachable

__all__ = ["CliError", "Unreachable"]
