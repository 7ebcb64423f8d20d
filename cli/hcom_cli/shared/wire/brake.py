from typing import TypedDict


class ReleasedJSON(TypedDict):
    # How many paused copies of messages are now on their way.
    released: int
