"""The text of a feed, page or list, in the encoding that a browser would read it in."""

import codecs
import re

import chardet
import webencodings

_DECLARATION = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_SUPERSETS = {"gbk": "gb18030", "euc-jp": "euc_jis_2004"}
"""Where browsers know more characters than the codec that webencodings picks."""


def decoded(body: bytes, charset: str = "") -> str:
    """A byte order mark decides, then the server's `charset`, then the XML declaration."""
    declared = _DECLARATION.search(body, 0, 1024)
    # A declaration that reads as ASCII is not in UTF-16, whatever it says.
    label = declared[1].decode().lower().replace("utf-16", "utf-8") if declared else ""
    encoding = webencodings.lookup(charset) or webencodings.lookup(label)
    if encoding is None:
        return body.decode(chardet.detect(body, max_bytes=len(body) + 1)["encoding"] or "utf-8", "replace")
    if encoding.name in _SUPERSETS:
        encoding = webencodings.Encoding(encoding.name, codecs.lookup(_SUPERSETS[encoding.name]))
    return str(webencodings.decode(body, encoding)[0])
