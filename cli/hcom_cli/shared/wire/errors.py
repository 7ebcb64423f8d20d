from typing import TypedDict


class ErrorJSON(TypedDict):
    code: str
    detail: str
    hint: str
