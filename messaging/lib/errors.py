class Refused(Exception):
    """A request that we will not carry out, with a stable code and, where there is one, the next step."""

    def __init__(self, code: str, detail: str, hint: str = "", status: int = 400) -> None:
        super().__init__(detail)
        self.code, self.detail, self.hint, self.status = code, detail, hint, status
