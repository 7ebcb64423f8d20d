from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

fuzzing = settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])

_NUMBERS = [0, -1, 2**31, 2**63 - 1, 2**63, 1.5]
_TEXTS = ["", "x", "\0", "../x", "x" * 5000, "0" * 64, "0001-01-01T00:00:00+23:00", "2020-01-01"]
_ODD_VALUES = st.sampled_from([None, True, *_NUMBERS, *_TEXTS, [], [[]], [None], {}])


def spoil(data, *documents):
    """Somewhere in these JSON documents, put an odd value or take one out."""
    holder, key = data.draw(st.sampled_from([place for document in documents for place in _places_in(document)]))
    if data.draw(st.integers(0, 4)):
        holder[key] = data.draw(_ODD_VALUES)
    else:
        del holder[key]


def _places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *_places_in(value[key])]]
