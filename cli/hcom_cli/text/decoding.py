import charset_normalizer

from hcom_cli.errors import CliError


def decode_text(data: bytes, source: str = "The input") -> str:
    """`source` names the bytes in the error."""
    # With its defaults this library misreads valid UTF-8.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
    ).best()
    if best is None:
        raise CliError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(best)
