"""An expansion as the parts of `bundle cat`, each with the shorter forms that a budget may put in its place."""

from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from bundles.text.budget import Heading, Part, Stage
from bundles.text.drift import drift_text, state_text
from bundles.text.opening import NAMED_FILES, TITLE, opening_parts, shorter_descriptions
from bundles.text.repeats import Repeats, without_repeats
from hcom_cli.shared.text.exchanges import exchange_text
from hcom_cli.shared.text.terminal import age_text, indented, safe_line, safe_text
from hcom_cli.shared.text.trees import tree_lines
from hcom_cli.shared.text.wording import author_text, count_text, size_text
from hcom_cli.shared.wire.bundles import ExpansionJSON
from hcom_cli.shared.wire.events import EventJSON
from hcom_cli.shared.wire.files import FileJSON
from hcom_cli.shared.wire.transcripts import ExchangeJSON
from messaging.selectors.transcripts import at_detail

_RULE = "━" * 42
_MARGIN = "    "


class Layout:
    """Shorter forms cost as much to make as the text itself, so they are made only `for_budget`."""

    def __init__(
        self, bundle: ExpansionJSON, drift: Mapping[str, Any] | None, repeats: Repeats, *, for_budget: bool
    ) -> None:
        self.bundle, self.drift, self.repeats, self.for_budget = bundle, drift, repeats, for_budget
        # The opening has a file by its path on the author's machine, and the bundle by its path in the checkout.
        listed = {file["path"] for file in bundle["files"]}
        edited = [point["text"] for point in bundle["opening"] if point["kind"] == "file"]
        self.listed_as = {path: name for path in edited if (name := _ending_among(path, listed))}
        self.top = Heading(
            f"=== Bundle: {bundle['bundle_id']} ===\nTitle: {safe_line(bundle['title'])}\nBy: {author_text(bundle)}\n"
        )

    def parts(self, *, is_ancestor: bool) -> Iterator[Part]:
        yield from self._head(is_ancestor)
        yield from self._opening()
        yield from self._files()
        yield from self._transcript()
        yield from self._events()

    def _section(self, title: str) -> tuple[Heading, Heading]:
        return self.top, Heading(f"\n{_RULE}\n{title}\n{_RULE}\n", brief=f"\n━ {title} ━\n")

    def _head(self, is_ancestor: bool) -> Iterator[Part]:
        bundle = self.bundle
        lower = [(Stage.ANCESTORS, "")] if is_ancestor else []
        shorter = (
            shorter_descriptions(bundle["description"], _description) if bundle["opening"] and self.for_budget else []
        )
        yield Part("description", _description(bundle["description"]), (self.top,), lower=shorter or lower)
        lines = [f"Extends: {bundle['extends']}"] if bundle["extends"] else []
        if bundle["commit"]:
            lines.append(f"Commit: {bundle['commit'][:12]} on {safe_line(bundle['branch'] or 'a detached HEAD', 60)}")
        if self.drift and (bundle["commit"] or bundle["files"]):
            lines.append(f"Drift: {drift_text(self.drift, bundle['files'])}")
        if lines:
            yield Part("description", "\n".join(lines) + "\n", (self.top,), lower=lower)
        if not is_ancestor and (tree := bundle.get("tree")):
            headline, details = tree_lines(tree)
            yield Part("description", headline, (self.top,))
            if details:
                yield Part("description", details, (self.top,), lower=[(Stage.DRIFTED_FILES, "")])
        if self.drift and not is_ancestor and (commits := self.drift.get("new_commits")):
            text = "".join(f"  new commit: {safe_line(commit)}\n" for commit in commits)
            yield Part("description", text, (self.top,), lower=[(Stage.DRIFTED_FILES, "")])

    def _opening(self) -> Iterator[Part]:
        points = [
            point for point in self.bundle["opening"] if point["kind"] != "file" or point["text"] not in self.listed_as
        ]
        yield from opening_parts(
            without_repeats(points), self._section(TITLE), self.bundle["transcript_of"], for_budget=self.for_budget
        )

    def _files(self) -> Iterator[Part]:
        files, states = self.bundle["files"], (self.drift or {}).get("files", {})
        section = self._section(f"FILES ({len(files)})")
        listing = (*section, Heading("\n"))
        last_edited = set(list(self.listed_as.values())[-NAMED_FILES:])
        for file in files:
            state = states.get(file["path"])
            has_drifted = state and state["state"] != "unchanged"
            stage = Stage.DRIFTED_FILES if has_drifted else Stage.UNCHANGED_FILES
            named = [(stage, f"{safe_line(file['path'])}\n"), (Stage.EDITED_FILES, "")]
            yield Part(
                "files", _file_line(file, state), listing, lower=named if file["path"] in last_edited else [(stage, "")]
            )
        for file in files:
            name = safe_line(file["path"])
            for excerpt in file.get("excerpts", ()):
                text = _block(f"{name}:{excerpt['first']}-{excerpt['last']}", excerpt["text"])
                yield Part("excerpts", text, section, lower=[(Stage.DIFFS, "")])
            if "diff" in file:
                yield Part(
                    "diffs", _block(f"Uncommitted diff of {name}", file["diff"]), section, lower=[(Stage.DIFFS, "")]
                )
            if "text" in file:
                # Taken out of the expansion, or 64 MiB of files would sit in memory twice.
                yield Part("contents", _block(name, file.pop("text")), section, lower=[(Stage.CONTENTS, "")])

    def _transcript(self) -> Iterator[Part]:
        bundle = self.bundle
        is_others = bundle["transcript_of"] not in (None, bundle["created_by"].partition(":")[0])
        whose = f" of {safe_line(bundle['transcript_of'] or '')}" if is_others else ""
        section = self._section(f"TRANSCRIPT ({len(bundle['transcript'])} entries){whose}")
        for entry in bundle["transcript"]:
            headings = (*section, Heading(f"\n--- Transcript [{entry['range']}] ({entry['detail']}) ---\n"))
            if not entry["exchanges"]:
                yield Part("transcript", "\n(not found)\n", headings, lower=[(Stage.EVENTS, "")])
            for exchange in map(self.repeats.exchange, entry["exchanges"]):
                text = f"\n{exchange_text(exchange)}\n"
                lower = _shorter_exchanges(exchange, text) if self.for_budget else []
                yield Part("transcript", text, headings, exchange["position"], lower)

    def _events(self) -> Iterator[Part]:
        section = (*self._section(f"EVENTS ({len(self.bundle['events'])})"), Heading("\n"))
        for event in map(self.repeats.event, self.bundle["events"]):
            text = safe_text(orjson.dumps(event, option=orjson.OPT_INDENT_2 | orjson.OPT_UTC_Z).decode()) + "\n"
            lower = [(Stage.EVENT_JSON, _event_line(event)), (Stage.EVENTS, "")] if self.for_budget else []
            yield Part("events", text, section, event["id"], lower)
        for ref in self.bundle["events_not_found"]:
            yield Part("events", f"{ref} (not found)\n", section, lower=[(Stage.EVENTS, "")])


def _description(text: str) -> str:
    return f"Description: {indented(text, '  ')}\n"


def _ending_among(path: str, names: set[str]) -> str | None:
    """The longest of the names that the path ends with."""
    parts = path.split("/")
    return next(filter(names.__contains__, ("/".join(parts[start:]) for start in range(len(parts)))), None)


def _block(title: str, text: str) -> str:
    """With a margin, so that no line of a file can pass for one of ours."""
    return f"\n--- {title} ---\n{_MARGIN}{indented(text, _MARGIN)}\n"


def _file_line(file: FileJSON, state: Mapping[str, Any] | None) -> str:
    name = file["path"]
    if file["line_ranges"]:
        name += ":" + ",".join(f"{first}-{last}" for first, last in file["line_ranges"])
    if file["size"] is None:
        facts = [
            "deleted, not committed"
            if file["git_status"] == "deleted"
            else file["note"]
            if file["omitted"] == "sparse"
            else "not found"
        ]
    else:
        facts = [*([] if file["omitted"] == "binary" else [count_text(file["lines"], "line")]), size_text(file["size"])]
        facts += [f"modified {age_text(file['modified_at'])} ago"] if file["modified_at"] else []
    notes = [f"not saved: {file['note']}"] if file["size"] is not None and not file["saved"] else []
    notes += [f"{count_text(file['masked'], 'credential')} masked"] if file["masked"] else []
    notes += ["new, not committed"] if file["git_status"] in ("untracked", "added") else []
    notes += ["unresolved merge conflict"] if file["git_status"] == "conflicted" else []
    words = [safe_line(name), f"({', '.join(facts)})", state_text(state) if state else ""]
    return " ".join(filter(None, [*words, f"[{'; '.join(notes)}]" if notes else ""])) + "\n"


def _shorter_exchanges(exchange: ExchangeJSON, text: str) -> list[tuple[Stage, str]]:
    forms, heading = [], f"#{exchange['position']} (shortened)"
    for stage, detail in ((Stage.TOOL_OUTPUT, "full"), (Stage.LONG_ANSWERS, "normal")):
        shorter = f"\n{exchange_text(at_detail(exchange, detail), heading)}\n"
        if len(shorter) < len(text):
            forms.append((stage, text := shorter))
    return [*forms, (Stage.EXCHANGES, "")]


def _event_line(event: EventJSON) -> str:
    data = event["data"]
    gist = next((str(data[key]) for key in ("text", "title", "detail", "action", "status") if data.get(key)), "")
    return safe_line(f"#{event['id']} {event['type']} {event['instance']}: {gist[:400]}", 160) + "\n"
