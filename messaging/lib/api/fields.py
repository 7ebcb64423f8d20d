"""What request bodies are parsed with. These check shapes; the rules are in the services."""

from collections.abc import Iterable, Mapping
from typing import Any

from rest_framework import serializers


class Body(serializers.Serializer[Any]):
    """Refuses unknown keys: a mistyped "to" must not become a broadcast."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [key for key in data if key not in self.fields]):
            known = ", ".join(self.fields)
            raise serializers.ValidationError({unknown[0][:80]: [f"There is no such field. Use {known}."]})
        return super().to_internal_value(data)


class Text(serializers.CharField):
    """A string, exactly as given."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        # DRF's NUL and surrogate validators loop over every character. The parser has refused surrogates already.
        self.validators = [check for check in self.validators if not type(check).__name__.startswith("Prohibit")]

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        if "\0" in data:
            raise serializers.ValidationError("It holds a NUL byte, so it is binary, not text.")
        return data


def _each_valid(child: Any, items: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """Stops at the first fault. DRF collects them all, at a kilobyte for each two bytes of a body."""
    valid = {}
    for place, item in items:
        try:
            valid[place] = child.run_validation(item)
        except serializers.ValidationError as error:
            raise serializers.ValidationError({str(place)[:80]: error.detail}) from None
    return valid


class ListOf(serializers.ListField):
    def run_child_validation(self, data: Any) -> list[Any]:
        if self.max_length is not None and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return list(_each_valid(self.child, enumerate(data)).values())


class DictOf(serializers.DictField):
    def run_child_validation(self, data: Any) -> dict[str, Any]:
        return _each_valid(self.child, data.items())
