"""Where in the bundles a saved content is used."""

from bundles.models import Content


def holders_of(content: Content, most_of_a_kind: int) -> list[str]:
    """Each use in words, such as "the diff of a.py in bundle:a1b2c3d4"."""
    return [
        wording.format(*facts)
        for wording, rows in (
            ("{} in {}", content.files.values_list("path", "bundle")),
            ("the diff of {} in {}", content.diffs.values_list("path", "bundle")),
            ("exchange {} in {}", content.exchanges.values_list("position", "bundle")),
            ("{} in the working tree of {}", content.changes.values_list("path", "bundle")),
            ("commit {:.8} in {}", content.commits.values_list("commit_id", "bundle")),
        )
        for facts in rows[:most_of_a_kind]
    ]
