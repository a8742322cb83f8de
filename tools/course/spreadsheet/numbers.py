"""Numbers as people type them, with a decimal point or a decimal comma."""

import math


def read_number(text: str) -> float | None:
    """None unless the text is one finite number. `1,000` is one, and not a thousand."""
    # Python would read 1_0 as ten.
    if "_" in text:
        return None
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
