"""A coding tool's process, and the one session in it."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import product
from pathlib import Path
from subprocess import PIPE
from typing import Any, NoReturn

from hcom_cli.errors import CliError
from hcom_cli.hooks.install import hcom_program
from hcom_cli.shared import __version__, state
from hcom_cli.shared.text.terminal import safe_line
from hcom_cli.transcripts.entries import Record, mapping, mappings, string
from hcom_cli.workers.bus import Ended
from hcom_cli.workers.protocol import PROTOCOL_VERSION, Connection, RequestError
from hcom_cli.workers.record import WorkerRecord

_NEEDS_LOGIN = -32000
_RATE_LIMITED = (-32003, 429)
# Tools give an MCP server little more than the variables that are named for it.
_SERVER_VARIABLES = ("HCOM_", "REQUESTS_CA_BUNDLE", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")
_LOG_TAIL_BYTES = 2000
# Without this, tools report a compaction as a call, which would pass for the model's reply to its mail.
_CAPABILITIES: Record = {"session": {"compaction": {}}}


def value_at(message: object, path: tuple[str, ...]) -> object:
    for key in path:
        message = mapping(message).get(key)
    return message


class Session:
    process: asyncio.subprocess.Process
    connection: Connection

    def __init__(self, record: WorkerRecord) -> None:
        self.record, self.row = record, record.row
        self.can_steer = False
        # Nothing listens until the session is open, since loading one replays its whole history as updates.
        self.on_update: Callable[[Record], None] | None = None
        self.on_permission: Callable[[Record], Awaitable[Record]] | None = None

    async def start(self) -> None:
        environment = {**self.row.variables, **os.environ}
        if self.row.program_variable and (program := shutil.which(self.row.name)):
            environment.setdefault(self.row.program_variable, program)
        try:
            self.process = await asyncio.create_subprocess_exec(
                *self.row.command,
                stdin=PIPE,
                stdout=PIPE,
                cwd=self.record.directory,
                env=environment | {"PWD": self.record.directory},
                start_new_session=True,
            )
        except OSError as error:
            raise CliError(f"Cannot run {self.row.command[0]}: {error.strerror}.") from None
        assert self.process.stdin
        self.connection = Connection(self._handle, self.process.stdin, self.process.stdout)

    async def watch(self) -> NoReturn:
        """Ends the worker when the tool has gone. Its children may hold its output open, and `wait` with it."""
        hung_up = asyncio.create_task(self.connection.main_loop())
        while self.process.returncode is None and not hung_up.done():
            await asyncio.wait([hung_up], timeout=1)
        await asyncio.wait([asyncio.create_task(self.process.wait())], timeout=1)
        code = self.process.returncode
        how = "hung up" if code is None else f"exited with {code}" if code >= 0 else f"was ended by signal {-code}"
        with self.record.log.open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES))
            lines = log.read().decode(errors="replace").strip().splitlines()
        errors = [line for line in lines if "error" in line.lower()] or lines
        said = f": {safe_line(errors[-1], 300)}" if errors and (code or 0) >= 0 else ""
        raise Ended(f"{self.row.title} {how}{said}")

    async def open(self) -> bool:
        """Returns False if there was a session to load or copy, and the tool can do neither."""
        client = {"clientInfo": {"name": "hcom", "version": __version__}, "clientCapabilities": _CAPABILITIES}
        try:
            hello = await self._request("initialize", protocolVersion=PROTOCOL_VERSION, **client)
            if (version := hello.get("protocolVersion")) != PROTOCOL_VERSION:
                raise CliError(f"{self.row.title} speaks version {version} of the protocol, not {PROTOCOL_VERSION}.")
            self.can_steer = value_at(hello, ("_meta", "steering", "supported")) is True
            opened, has_past = await self._open_session(mapping(hello.get("agentCapabilities")))
            if self.row.opens_logged_out and await self._is_logged_out():
                raise RequestError.auth_required()
            await self._choose("model", self.record.model, opened)
            await self._choose("mode", self.record.mode, opened)
        except RequestError as error:
            if error.code == _NEEDS_LOGIN:
                hint = f"Run `{self.row.login}` and log in." if self.row.login else ""
                raise CliError(f"{self.row.title} is not logged in: {_words_of(error)}.", hint) from None
            raise CliError(f"{self.row.title} did not start: {_words_of(error)}.") from None
        return has_past

    async def _is_logged_out(self) -> bool:
        """False if in doubt, as with an older adapter. A first turn that fails then gives the cause."""
        directory = Path(self.record.directory)
        for folder, name in product([directory, *directory.parents], self.row.overlooked_settings):
            with suppress(OSError):
                if b'"env"' in (folder / name).read_bytes():
                    return False
        with suppress(RequestError):
            return (await self._request("auth/status")).get("state") == "unauthenticated"
        return False

    async def _open_session(self, can: Record) -> tuple[Record, bool]:
        record = self.record
        place = {"cwd": record.directory, "mcpServers": [self._mcp_server()], "_meta": self.row.session_meta}
        # Unlike a load, a resume replays nothing.
        can_resume = value_at(can, ("sessionCapabilities", "resume")) is not None
        if record.has_history and (can_resume or can.get("loadSession")):
            method = "session/resume" if can_resume else "session/load"
            return await self._request(method, sessionId=record.session_id, **place), True
        opened: Record = {}
        if record.fork_of and value_at(can, ("sessionCapabilities", "fork")) is not None:
            try:
                opened = await self._request("session/fork", sessionId=record.fork_of, **place)
            except RequestError as error:
                print(f"hcom: the session was not copied: {_words_of(error)}", flush=True)
        has_past = bool(opened) or not (record.has_history or record.fork_of)
        opened = opened or await self._request("session/new", **place)
        if not (session_id := string(opened.get("sessionId"))):
            raise CliError(f"{self.row.title} gave its session no id.")
        record.update(session_id=session_id, has_history=False, fork_of=record.fork_of if has_past else "")
        return opened, has_past

    def _mcp_server(self) -> Record:
        variables = {name: value for name, value in os.environ.items() if name.upper().startswith(_SERVER_VARIABLES)}
        variables = {} if self.row.mcp_inherits_environment else variables | {"HCOM_DIR": state.state_dir()}
        return {
            "name": "hcom",
            "command": hcom_program(),
            "args": ["mcp", "--name", self.record.name],
            "env": [{"name": name, "value": value} for name, value in variables.items()],
        }

    async def _choose(self, what: str, wanted: str, opened: Record) -> None:
        """A model or a mode. Tools offer them as options, or in an older form that has a method for each."""
        if not wanted:
            return
        option = next((one for one in mappings(opened.get("configOptions")) if one.get("category") == what), None)
        if option:
            groups = mappings(option.get("options"))
            offered = [one.get("value") for group in groups for one in mappings(group.get("options")) or [group]]
            method, choice = "session/set_config_option", {"configId": option.get("id"), "value": wanted}
        else:
            listed = mappings(value_at(opened, (f"{what}s", f"available{what.title()}s")))
            offered = [one.get("id") or one.get("modelId") for one in listed]
            method, choice = f"session/set_{what}", {f"{what}Id": wanted}
        hint = f"It has {', '.join(map(str, offered))}." if offered else ""
        refusal = CliError(f"{self.row.title} has no {what} {wanted!r}.", hint)
        # A tool may take a model that it does not list, such as one's full name.
        if what == "mode" and wanted not in offered:
            raise refusal
        try:
            await self._request(method, sessionId=self.record.session_id, **choice)
        except RequestError:
            if wanted in offered:
                raise
            raise refusal from None

    async def prompt(self, text: str) -> tuple[str, str]:
        """Returns when the turn ends: with the protocol's reason for that, or else with why it failed."""
        try:
            return string((await self._send_text("session/prompt", text)).get("stopReason")), ""
        except RequestError as error:
            is_limit = error.code in _RATE_LIMITED or mapping(error.data).get("errorKind") == "rate_limit"
            cause = "rate limit: " if is_limit else "not logged in: " if error.code == _NEEDS_LOGIN else ""
            return "", cause + _words_of(error)

    async def steer(self, text: str) -> bool:
        """Returns whether the running turn took it. If that has just ended, the tool must not start one by itself."""
        meta = {"steering": {"idleBehavior": "promptRequired"}}
        try:
            outcome = (await self._send_text("_session/steering", text, _meta=meta)).get("outcome")
        except RequestError:
            return False
        return outcome in ("injected", "startedNewTurn")

    async def _send_text(self, method: str, text: str, **more: object) -> Record:
        prompt = [{"type": "text", "text": text}]
        return await self._request(method, sessionId=self.record.session_id, prompt=prompt, **more)

    async def _request(self, method: str, **parameters: object) -> Record:
        try:
            return mapping(await self.connection.send_request(method, parameters))
        except ConnectionError:
            await self.watch()

    async def _handle(self, method: str, parameters: Any, is_notification: bool) -> Record | None:
        parameters = mapping(parameters)
        if method == "session/update" and self.on_update and parameters.get("sessionId") == self.record.session_id:
            self.on_update(mapping(parameters.get("update")))
        if method == "session/request_permission" and self.on_permission:
            return await self.on_permission(parameters)
        if not is_notification:
            raise RequestError.method_not_found(method)
        return None


def _words_of(error: RequestError) -> str:
    details = string(error.data) or string(mapping(error.data).get("details") or mapping(error.data).get("message"))
    words = f"{error}: {details}" if details and details not in str(error) else str(error)
    return safe_line(words.removeprefix("Internal error: "), 400).rstrip(".")
