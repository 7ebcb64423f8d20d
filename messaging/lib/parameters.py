from collections.abc import Collection, Iterable

from messaging.lib.errors import Refused


def refuse_unknown_parameters(given: Iterable[str], known: Collection[str], *, ignore: Collection[str] = ()) -> None:
    """A mistyped filter must not quietly give the whole list. `ignore` is allowed too, but left out of the hint."""
    for name in given:
        if name not in known and name not in ignore:
            hint = f"Use {', '.join(known)}." if known else "This call takes none."
            raise Refused("unknown_filter", f"There is no filter {name[:80]!r}.", hint)
