from pathlib import Path

import django.utils

from hcom_cli.shared.text.decoding import decode_text


def test_source_code_with_one_dash_is_read_as_utf8():
    """By its statistics, a few of these look more like Windows-1252."""
    texts = [f"# a — b\n{path.read_text(encoding='utf-8')}" for path in Path(django.utils.__file__).parent.glob("*.py")]
    assert len(texts) > 30
    assert [text[:60] for text in texts if decode_text(text.encode()) != text] == []
