from typing import TypedDict


class ProjectJSON(TypedDict):
    name: str
