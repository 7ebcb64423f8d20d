"""Made-up credentials, put together at run time so that no scanner takes the repository for a leak."""

import random
import re
import string

_ALPHABETS = {"": string.ascii_letters + string.digits, "h": "0123456789abcdef", "u": string.ascii_uppercase + "234567"}


def made_up(template, seed=0):
    """Replaces <20> by 20 random letters and digits, <20h> by hex digits and <20u> by capitals."""
    chance = random.Random(f"{template}{seed}")
    return re.sub(
        r"<(\d+)([hu]?)>", lambda part: "".join(chance.choices(_ALPHABETS[part[2]], k=int(part[1]))), template
    )
