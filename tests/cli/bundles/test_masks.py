import re
from hashlib import sha256

import pytest

from hcom_cli.bundles import masks
from hcom_cli.bundles.masks import masked_like, unmask


def unmasked(known, authors, encoding="utf-8"):
    """A secret is any word that starts with S3."""
    saved = re.sub(r"S3\w+", "[masked]", authors).encode()
    data, doubtful = unmask(saved, sha256(authors.encode(encoding)).hexdigest(), known.encode(encoding))
    return data.decode(encoding), set(doubtful)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("known", "authors"),
    [
        ("é\npw = 'S3a'\n", "é\r\nnew\r\npw = 'S3a'"),
        ("go(pw='S3a', key='S3b', wait=5)\n", "go(pw='S3a', key='S3b', wait=10)\n"),
        ("pw: S3a\n1\n2\n3\n", "1\n2\n3\npw: S3a\n"),
        ("db:\n  pw: S3a\n", "all:\n  db:\n    pw: S3a\n"),
        ("BEGIN\nS3aaaa\nS3bbbb\nEND\n", "key:\nBEGIN\nS3aaaa\nS3bbbb\nEND\n"),
    ],
)
def test_values_that_the_reader_has_are_put_back_exactly(known, authors, encoding):
    assert unmasked(known, authors, encoding) == (authors, set())


def test_a_new_line_like_an_old_one_does_not_take_its_value():
    known = "[a]\nhost: a\npw: S3a\n"
    assert unmasked(known, "[new]\npw: S3new\n" + known) == ("[new]\npw: [masked]\n" + known, {"pw: [masked]"})


@pytest.mark.parametrize("authors", ["pw = 'S3new'\n", "DATABASE_LOGIN = wrap('S3new')\n", "# why\npw: 'S3new'\n"])
def test_a_mask_never_takes_the_place_of_a_real_value(authors):
    text, doubtful = unmasked("pw = 'S3old'\n", authors)
    assert "[masked]" not in text
    assert doubtful == {"pw = 'S3old'"} <= set(text.splitlines())


def test_the_work_of_matching_masked_lines_grows_with_their_number(monkeypatch):
    tried, fits = [], masks._fits
    monkeypatch.setattr(masks, "_fits", lambda *pair: tried.append(pair) or fits(*pair))
    saved = "".join(f"password = '[masked]'  # was {number}\n" for number in range(4000))
    current = "".join(f"password = 'x'  # {'was' if number % 2 else 'now'} {number}\n" for number in range(4000))
    assert masked_like(saved, current).count("[masked]") == 2000
    assert len(tried) <= 4000
