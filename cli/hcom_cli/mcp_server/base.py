"""What every tool is made of. A tool's docstring and fields are its definition, which every session pays for."""

from abc import abstractmethod
from functools import cache
from threading import Event
from typing import NamedTuple

from mcp import types
from pydantic import BaseModel, ConfigDict

from hcom_cli import tools
from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.mail_pages import NOTES_BYTES, cut
from hcom_cli.mcp_server.access import ACCESS, Access
from hcom_cli.sessions.record import SessionRecord
from hcom_cli.transport import find_server

# A hint that is left out is taken at its most dangerous.
_HINTS = {
    Access.READS: {"read_only_hint": True},
    Access.WRITES_TO_THE_BUS: {"destructive_hint": False},
    Access.CHANGES_FILES: {"destructive_hint": True},
    Access.STARTS_OR_ENDS_PROCESSES: {"destructive_hint": True},
}


class Call(NamedTuple):
    agent: str | None
    # The session that the agent runs in, if it is one of a coding tool.
    record: SessionRecord | None
    # Set once the result has been written out.
    flushed: Event

    @property
    def client(self) -> Client:
        # The address is looked up each time, because this server can outlive the one that it talks to.
        return _lasting_client(*find_server(), self.agent)

    @property
    def room_bytes(self) -> int:
        """The largest result that reaches the model whole."""
        return min(tool.result_bytes for tool in ([self.record.adapter] if self.record else tools.adapters()))

    def page(self, text: str, number: int, margin: str = "") -> str:
        """One page of a long result. `margin` starts each line of the text, and so each page too."""
        data, start = text.encode(), 0
        pages = list[str]()
        while True:
            part, end = cut(data, start, self.room_bytes - NOTES_BYTES, f"\n{margin}")
            pages.append(margin + part if pages else part)
            if end is None:
                break
            start = end
        if not 1 <= number <= len(pages):
            raise CliError(f"There is no page {number}: the last is {len(pages)}.")
        more = f" For the next, call again with page={number + 1}." if number < len(pages) else ""
        return f"{pages[number - 1]}\n[Page {number} of {len(pages)}.{more}]" if len(pages) > 1 else text


@cache
def _lasting_client(url: str, token: str, agent: str | None) -> Client:
    return Client(url, token, agent=agent)


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @classmethod
    def definition(cls, name: str) -> types.Tool:
        schema = cls.model_json_schema()
        for part in (schema, *schema["properties"].values()):
            del part["title"]
            if not part.get("default"):
                part.pop("default", None)
        hints = types.ToolAnnotations.model_validate({**_HINTS[ACCESS[name]], "open_world_hint": False})
        return types.Tool(name=name, description=schema.pop("description"), input_schema=schema, annotations=hints)

    @abstractmethod
    def run(self, call: Call) -> str: ...
