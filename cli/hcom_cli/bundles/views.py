"""The text of the bundle commands. That of `bundle cat` comes from the server, which fits it to a budget."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hcom_cli.client import JSON
from hcom_cli.shared.text.terminal import age_text, indented, safe_line, safe_text
from hcom_cli.shared.text.trees import counts_text, first_of
from hcom_cli.shared.text.wording import author_text, count_text, size_text

if TYPE_CHECKING:
    from hcom_cli.bundles.tree.apply import Applied
    from hcom_cli.shared.wire.bundles import BundleJSON, SizedBundleJSON
    from hcom_cli.shared.wire.drafts import PreparedJSON
    from hcom_cli.shared.wire.events import EventJSON

_RULE = "─" * 40
_DEEPEST_INDENT = 20
_CATEGORIES = {
    "messages_to": "Messages to",
    "messages_from": "Messages from",
    "file_operations": "File operations",
    "lifecycle": "Lifecycle",
}
_HOW_TO = """\
HOW TO USE THIS CONTEXT:

Pick what the reader needs from below, then run the command at the end. `hcom send @NAME` takes the same
flags, with --title, and sends the bundle in one step.
- Look closer with `hcom events` and `hcom transcript`.
- Give each transcript range a detail: normal (short answers), full (all text), detailed (tool calls too),
  as in 3-14:normal,6:full,22-30:detailed.
- Describe what happened, what was decided, the state now, what went wrong and what comes next."""
_DIFF_NOTES = {
    "only_in_old": "is only in the first bundle",
    "only_in_new": "is only in the second bundle",
    "new": "was not found when the bundle was made, and exists now",
    "outside": "lies outside your checkout, so it was not compared",
    "sparse": "lies outside your sparse checkout, so it was not compared",
    "unreadable": "cannot be read",
    "unknown": "cannot be compared: the bundle has no hash of it",
}


def list_text(bundles: list[BundleJSON]) -> str:
    rows = [("BUNDLE_ID", "TITLE", "BY", "AGE")]
    rows += [
        (one["bundle_id"], safe_line(one["title"], 40), safe_line(one["created_by"], 24), age_text(one["timestamp"]))
        for one in bundles
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return table if bundles else "No bundles found. Start one with: hcom bundle prepare"


def show_text(bundle: SizedBundleJSON) -> str:
    lines = [
        f"Bundle: {bundle['bundle_id']}",
        f"Title: {safe_line(bundle['title'])}",
        f"By: {author_text(bundle)}",
        f"Description: {indented(bundle['description'], '  ')}",
        "",
        f"Events: {bundle['event_count']} referenced",
        f"Files: {bundle['file_count']} referenced",
        f"Transcript: {len(bundle['refs']['transcript'])} ranges",
        f"Size: about {bundle['tokens']:,} tokens, or {bundle['tokens_with_contents']:,} with --contents",
    ]
    return "\n".join([*lines, "", f"Extends: {bundle['extends']}"] if bundle["extends"] else lines)


def chain_text(chain: list[BundleJSON]) -> str:
    lines = [
        f"{'  ' * min(level, _DEEPEST_INDENT)}{'↳' if level else '→'} {one['bundle_id']}: {safe_line(one['title'])}"
        for level, one in enumerate(chain)
    ]
    return "\n".join([f"Bundle chain ({count_text(len(chain), 'level')}):", *lines])


def prepared_text(prepared: PreparedJSON, *, compact: bool = False) -> str:
    context = "\n\n".join(
        ["TRANSCRIPT", prepared["transcript"]["text"] or "(none)", *_event_groups(prepared["events"])]
    )
    files = "\n  ".join([f"FILES ({len(prepared['files'])})", *map(safe_line, prepared["files"])])
    sections = [*([] if compact else [_HOW_TO]), context, files, f"CREATE:\n{prepared['template_command']}"]
    return safe_text(f"\n\n{_RULE}\n".join([f"[Bundle Context: {prepared['agent']}]", *sections]))


def _event_groups(events: dict[str, list[EventJSON]]) -> Iterator[str]:
    for category, name in _CATEGORIES.items():
        if some := events[category]:
            yield "\n  ".join([f"--- {name} ({len(some)} events) ---", *map(_event_row, some)])


def _event_row(event: EventJSON) -> str:
    data = event["data"]
    if "text" in data:
        gist = f'"{safe_line(data["text"][:1000], 80)}"'
    else:
        gist = data.get("action") or f"{data['context'].removeprefix('tool:')}:{data['detail'].rpartition('/')[2]}"
    return safe_line(
        f"#{event['id']} | {event['instance']} @ {str(event['timestamp'])[:16].replace('T', ' ')} | {gist}"
    )


def diff_text(changes: list[JSON]) -> str:
    """A unified diff. Lines that start with # tell what it cannot show."""
    blocks = []
    for change in changes:
        path, state, hunks = safe_line(change["path"]), change["state"], change["hunks"]
        if hunks:
            # A file that the first bundle left out may not be new, though it is shown whole.
            blocks += [f"# {path} {_DIFF_NOTES[state]}\n"] if state == "only_in_new" else []
            old = "/dev/null" if state in ("added", "only_in_new") else f"a/{path}"
            new = "/dev/null" if state in ("removed", "not_found") else f"b/{path}"
            blocks.append(f"--- {old}\n+++ {new}\n{safe_text(hunks)}")
        elif hunks == "" and state == "changed":
            blocks.append(f"# {path} differs only in a masked value, its encoding or its line endings\n")
        else:
            why = "it is empty" if hunks == "" else "there are no two texts to compare"
            blocks.append(f"# {path} {_DIFF_NOTES.get(state) or f'{state}: {why}'.replace('_', ' ')}\n")
    return "".join(blocks)


def preview_text(preview: JSON, targets: list[str]) -> str:
    refs = preview["refs"]
    lines = [
        f"Would send this bundle to {' '.join(targets)}. Nothing was sent." if targets else "Would make this bundle.",
        f"Title: {safe_line(preview['title'])}",
        f"Description: {indented(preview['description'], '  ')}",
        f"Extends: {preview['extends'] or 'nothing'}",
        f"Transcript: {','.join(refs['transcript']) or 'none'}",
        f"Events: {','.join(refs['events']) or 'none'}",
        f"Files: {len(preview['files']) or 'none'}",
    ]
    for file in preview["files"]:
        fact = f"not saved: {file['not_saved']}" if file["not_saved"] else size_text(file["size"])
        lines.append(f"  {safe_line(file['path'])} ({fact})")
    if tree := preview["tree"]:
        lines.append(f"Working tree: {counts_text(len(tree['commits']), len(tree['uncommitted']))}")
        lines += (f"  commit {safe_line(commit)}" for commit in tree["commits"])
        lines += (f"  uncommitted: {safe_line(path)}" for path in tree["uncommitted"])
        lines += (f"  left out: {safe_line(path)} ({why})" for path, why in tree["left_out"].items())
        lines += [f"  left out: {count_text(tree['unlisted'], 'more file')}"] if tree["unlisted"] else []
    return safe_text("\n".join(lines))


def applied_text(applied: Applied) -> str:
    """What was done. `attention_text` has what the reader must still do."""
    if applied.changed:
        holds = counts_text(len(applied.commits), len(applied.files))
        verb, merged = (
            "Would apply" if applied.dry_run else "Applied",
            ", merged with your commits" if applied.merged else "",
        )
        lines = [f"{verb} {applied.bundle_id} in {applied.folder}: {holds}{merged}."]
        lines += (f"  commit {commit}" for commit in applied.commits)
        lines += [f"  uncommitted: {first_of(applied.files)}"] if applied.files else []
    else:
        lines = [f"Nothing to change: {applied.folder} has {applied.bundle_id} already."]
    if applied.left_out:
        lines.append(f"Not in the bundle: {first_of([f'{path} ({why})' for path, why in applied.left_out.items()])}")
    return safe_text("\n".join([*lines, *applied.notes]))


def attention_text(applied: Applied) -> str:
    parts = []
    if applied.conflicts:
        resolve = "" if applied.dry_run else " Resolve them as usual: `git status` lists them."
        parts.append(f"Conflicts in {', '.join(applied.conflicts)}.{resolve}")
    if applied.masked:
        parts.append(
            f"The author's masked values could not be had, at {'; '.join(applied.masked)}. "
            "A line there has [masked], or else is kept with your value; check each."
        )
    return "\n".join(parts)
