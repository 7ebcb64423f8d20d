import charset_normalizer

from hcom_cli.shared.errors import CliError


def decode_text(data: bytes, source: str = "The input") -> str:
    """`source` names the bytes in the error."""
    # Given a sample to judge, this library takes some valid UTF-8 for Windows-1252. With none, UTF-8 comes first.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if best is None:
        raise CliError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(best)
