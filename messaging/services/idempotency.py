from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared, insert
from messaging.lib.transactions import writing
from messaging.models import IdempotencyRecord

Answer = TypeVar("Answer")
_KEPT_FOR = timedelta(days=7)


@Prepared
def _record(key: Any) -> QuerySet[IdempotencyRecord, Any]:
    return IdempotencyRecord.objects.filter(pk=key).values_list("fingerprint", "answer")


def create_once(key: str, fingerprint: str, create: Callable[[], Answer]) -> Answer:
    """Run `create` unless this key has been used; then give the answer that it gave."""
    with writing():
        for stored_fingerprint, stored_answer in _record.rows(key):
            if stored_fingerprint != fingerprint:
                raise Refused(
                    "idempotency_key_reused", "This Idempotency-Key was used for a different request.", status=409
                )
            return stored_answer  # type: ignore[no-any-return]
        answer = create()
        insert([IdempotencyRecord(key=key, fingerprint=fingerprint, answer=answer)])
        return answer


def forget_old_keys() -> None:
    old = IdempotencyRecord.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR)
    if old.exists():
        with writing():
            old.delete()
