"""A bundle's files as folders that fold. A template would take too long over a thousand of them."""

from html import escape

from django.urls import reverse
from django.utils.safestring import SafeString

from bundles.models import Bundle
from bundles.selectors.saved_texts import FileName
from hcom_cli.shared.text.terminal import safe_line

_END_OF_FOLDER = "</ul></details></li>"
# Deeper folders become part of a file's name, which keeps it in sight.
_DEEPEST = 8


def matching(files: list[FileName], typed: str) -> list[FileName]:
    """Those whose path has each word, in any case. bundles.js does the same as one types."""
    words = typed.lower().split()
    return [file for file in files if all(word in file.path.lower() for word in words)]


def file_tree_html(bundle: Bundle, files: list[FileName], current: int | None = None) -> SafeString:
    home = reverse("bundle", args=[bundle.pk])
    html: list[str] = []
    open_folders: list[str] = []
    for parts, file in sorted(((file.path.split("/", _DEEPEST), file) for file in files), key=_folders_first):
        *folders, name = parts
        shared = max(count for count in range(len(open_folders) + 1) if open_folders[:count] == folders[:count])
        html.append(_END_OF_FOLDER * (len(open_folders) - shared))
        html += (f"<li><details open><summary>{escape(safe_line(one))}/</summary><ul>" for one in folders[shared:])
        open_folders = folders
        mark = ' aria-current="page"' if file.id == current else ""
        link = f'href="{home}files/{file.id}/" title="{escape(safe_line(file.path))}"{mark}'
        html.append(f"<li><a {link}>{escape(safe_line(name))}</a></li>")
    return SafeString(f'<ul class="file-tree">{"".join(html)}{_END_OF_FOLDER * len(open_folders)}</ul>')


def _folders_first(entry: tuple[list[str], FileName]) -> list[tuple[bool, str]]:
    *folders, name = entry[0]
    return [*((False, folder) for folder in folders), (True, name)]
