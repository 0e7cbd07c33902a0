"""Web addresses as people write them."""

import re
from urllib.parse import urlsplit

NOT_AN_ADDRESS = "This is not a web address: only http and https are read."
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]\S*)?")


def completed(text: str) -> str:
    """With the scheme that "example.org/blog" and "feed://example.org" leave to be understood."""
    address = re.sub(r"(?i)^feed:(?=http)|^feed://", "", text.strip())
    return f"https://{address}" if _BARE_HOST.fullmatch(address) else address


def host_of(address: str) -> str:
    """Empty for anything but an http or https address."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.scheme in ("http", "https") else ""
