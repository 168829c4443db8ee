"""JSON on one line for streams, or laid out so that saved results diff well."""

import json
from typing import Any

one_line = json.JSONEncoder(check_circular=False, allow_nan=False).encode

_WIDTH = 100


def laid_out(value: Any, indent: str = "") -> str:
    """Indented, but with short values and lists of scalars kept on one line."""
    if isinstance(value, dict) and value:
        brackets, items = "{}", [(f"{one_line(str(key))}: ", item) for key, item in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        brackets, items = "[]", [("", item) for item in value]
    else:
        return one_line(value)
    inner = indent + "  "
    parts = [key + laid_out(item, inner) for key, item in items]
    if indent and sum(map(len, parts)) + 2 * len(parts) + len(inner) <= _WIDTH:
        return brackets[0] + ", ".join(parts) + brackets[1]
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{brackets[1]}"
