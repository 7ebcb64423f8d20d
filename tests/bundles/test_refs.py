import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bundles.refs import Span, TranscriptRef, assign_exchanges, merge_spans, parse_event_refs, parse_transcript_refs
from messaging.lib.errors import Refused
from messaging.selectors.transcripts import DETAIL_LEVELS


def spans_up_to(largest):
    return st.lists(st.integers(0, largest), min_size=2, max_size=2).map(lambda pair: Span(*sorted(pair)))


def refs_up_to(largest):
    return st.lists(st.builds(TranscriptRef, spans_up_to(largest), st.sampled_from(DETAIL_LEVELS)), unique=True)


COMMAS = st.sampled_from([",", " , ", ",,", ",\t", ",\n"])
NEAR_MISSES = st.lists(st.sampled_from([*"019-–,:# \n+_.²٣\0", "9" * 20, "normal", "FULL", "x"])).map("".join)


@given(st.lists(spans_up_to(10**18 - 1), unique=True), COMMAS)
def test_event_refs_read_back_as_written(spans, comma):
    assert parse_event_refs([comma.join(map(str, spans))]) == spans == parse_event_refs(map(str, spans))


@given(refs_up_to(10**18 - 1), COMMAS, st.sampled_from([str.lower, str.upper]))
def test_transcript_refs_read_back_as_written(refs, comma, case):
    assert parse_transcript_refs([case(comma.join(map(str, refs)))]) == refs


@pytest.mark.parametrize("parse", [parse_event_refs, parse_transcript_refs])
@settings(max_examples=500)
@given(text=st.text() | NEAR_MISSES)
def test_any_text_gives_refs_or_a_refusal_that_quotes_an_item(parse, text):
    try:
        refs = parse([text])
    except Refused as refusal:
        assert any(repr(item.strip()[:80]) in refusal.detail for item in text.split(","))
    else:
        assert parse(map(str, refs)) == refs
        assert bool(refs) == bool(text.replace(",", "").strip())


@pytest.mark.parametrize("item", ["105-100", "abc", "-5", "100-", "100 101", "1-2-3", "1.5", "٣", "9" * 19])
def test_a_malformed_event_ref_is_named(item):
    with pytest.raises(Refused) as refusal:
        parse_event_refs([f"7,{item},9"])
    assert repr(item) in refusal.value.detail


@pytest.mark.parametrize("item", ["1", "3-5", "3:loud", "20-15:full", ":full", "44-:full", "1:full:full"])
def test_a_malformed_transcript_ref_is_named(item):
    with pytest.raises(Refused) as refusal:
        parse_transcript_refs([f"{item},2:normal"])
    assert repr(item) in refusal.value.detail


@given(st.lists(spans_up_to(40)))
def test_merged_spans_cover_the_same_numbers_once_each(spans):
    covered = [number for span in merge_spans(spans) for number in range(span.first, span.last + 1)]
    assert covered == sorted({number for span in spans for number in range(span.first, span.last + 1)})


@given(refs_up_to(20), st.sets(st.integers(1, 20)).map(sorted))
def test_each_exchange_goes_to_the_most_detailed_ref_that_covers_it(refs, positions):
    covering = {at: [ref for ref in refs if ref.span.first <= at <= ref.span.last] for at in positions}
    best = {at: max(some, key=lambda ref: DETAIL_LEVELS.index(ref.detail)) for at, some in covering.items() if some}
    assert assign_exchanges(refs, positions) == best
