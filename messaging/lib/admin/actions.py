"""What a moderator can do. Each app adds its own actions, and the site's form asks for the reason and logs them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.db.models import Model

from messaging.lib.search_index import Index

MOST_TARGETS = 100
FOR_GOOD = "A mark stays in its place. This cannot be undone."


class Action(NamedTuple):
    model: type[Model]
    label: str
    effect: str
    # Takes the target, and the moderator as a `Caller`.
    run: Callable[[Any, Any], object]
    # The search indexes that held what it removes.
    indexes: Sequence[Index] = ()
    # Slow work on the target that comes first, outside the write lock.
    prepare: Callable[[Any], object] | None = None


ACTIONS: dict[str, Action] = {}
