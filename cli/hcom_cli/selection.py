"""The agents that NAME, tag:TAG and all mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hcom_cli.client import Client
from hcom_cli.errors import CliError
from hcom_cli.transcripts.upload import agents_meant

if TYPE_CHECKING:
    from hcom_cli.shared.wire.agents import AgentJSON


def is_group(typed: str) -> bool:
    return typed == "all" or typed.startswith("tag:")


def agents_selected(client: Client, typed: str) -> list[AgentJSON]:
    if not is_group(typed):
        return [client.find_agent(typed)]
    tag = None if typed == "all" else typed.removeprefix("tag:")
    agents = client.agents(tag=tag, device=client.status()["device"])
    if tag is not None and not (tag and agents):
        raise CliError(f"No agent of this device has the tag {tag!r}.")
    return agents


def names_selected(local_names: list[str], typed_names: Sequence[str]) -> list[str]:
    """The same among this machine's names, for when the server cannot be asked."""
    prefixes = tuple(f"{typed.removeprefix('tag:')}-" for typed in typed_names if typed.startswith("tag:"))
    named = agents_meant(local_names, *(typed for typed in typed_names if ":" not in typed))
    return [name for name in local_names if "all" in typed_names or name in named or name.startswith(prefixes)]
