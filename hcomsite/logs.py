import logging
import traceback
from typing import Any


class Formatter(logging.Formatter):
    def formatException(self, info: Any) -> str:
        """The exception's type and place. Its message is left out, because a database's can quote a whole row."""
        return f"{info[0].__name__}\n{''.join(traceback.format_tb(info[2]))}".rstrip()
