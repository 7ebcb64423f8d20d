"""What the finders of credentials share.

A regular expression tried at every position would take a minute on a full-size bundle. So each pattern starts with a
literal, which is found at the speed of memory, and reads only a bounded stretch after it. Finders read an ASCII copy of
the text that has the same offsets.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

Span = tuple[int, int]


class Rule(NamedTuple):
    """Group 1 of the pattern is a credential, if `accepts` agrees.

    The tests run both examples. In `example`, « and » enclose what is masked; nothing is in `counter_example`.
    In both, <20> stands for 20 random letters and digits, <20h> for hex digits and <20u> for capitals.
    """

    pattern: re.Pattern[bytes]
    accepts: Callable[[bytes], bool]
    example: str
    counter_example: str

    def find(self, searched: bytes, data: bytes) -> Iterator[Span]:
        """`searched` is `data`, or a copy of it in lower case."""
        return (match.span(1) for match in self.pattern.finditer(searched) if self.accepts(data[slice(*match.span(1))]))
