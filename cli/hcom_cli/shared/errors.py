class CliError(Exception):
    """A failure to report in a line or two, with no traceback."""

    def __init__(self, detail: str, hint: str = "", *, code: str = "", status: int = 0) -> None:
        super().__init__(detail)
        # `code` and `status` are the server's, if it was the server that refused.
        self.detail, self.hint, self.code, self.status = detail, hint, code, status

    def __str__(self) -> str:
        return f"{self.detail} {self.hint}".rstrip()


class Unreachable(CliError):
    """No server answered."""
