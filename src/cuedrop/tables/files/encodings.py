"""Which encoding a file's bytes are in."""

import codecs
import re
from collections.abc import Callable

from charset_normalizer import from_bytes

_Mend = tuple[str | bytes, int]
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# charset-normalizer weighs prose. Given the few names in a table, it cannot tell these code pages
# apart (São becomes Săo), but the letters of one language can. The commonest page comes first.
_ALPHABETS = {
    "cp1252": ["àâæçéèêëîïôœùûü", "äöüßé", "áéíóúñü", "áàâãçéêíóôõú", "àèéìòù", "åäöæøé"],
    "cp1250": ["ąćęłńóśźż", "áäčďéěíĺľňóôřšťúůýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"],
    "cp1254": ["âçğıİîöşûü"],
    "cp1257": ["ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"],
}
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gbk", "cp949", "cp950"]
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_FOREIGN_RUN = re.compile(rb"[\x80-\xff]{3,}|(?:[\x81-\x9f]\S){2,}")
_SIGNS = "\xa0€£¥¢°µ²³½¼¾±×§©®™ºª«»¿¡·•…–—‘’‚“”„‰´"
_SIGN_INSIDE_WORD = re.compile(r"[^\W\d²³][£¥¢³¼¾±¿¡](?=[^\W\d])")


def decoder_for(encoding: str, *, lenient: bool = False) -> codecs.IncrementalDecoder:
    """A decoder that raises at a bad byte or, if lenient, puts U+FFFD in its place."""
    errors = "cuedrop.replace" if lenient else "cuedrop.strict"
    return codecs.getincrementaldecoder(encoding)(errors=errors)


def _allowing_pasted_spaces(otherwise: Callable[[UnicodeError], _Mend]) -> Callable[..., _Mend]:
    """Text pasted from the web leaves Windows' no-break space in files that are else UTF-8."""

    def handle(error: UnicodeDecodeError) -> _Mend:
        is_space = error.encoding == "utf-8" and error.object[error.start : error.end] == b"\xa0"
        return ("\xa0", error.end) if is_space else otherwise(error)

    return handle


codecs.register_error("cuedrop.strict", _allowing_pasted_spaces(codecs.strict_errors))
codecs.register_error("cuedrop.replace", _allowing_pasted_spaces(codecs.replace_errors))


def declared_encoding(start: bytes) -> str | None:
    """The encoding that a file's first bytes give away: by a mark, or by UTF-16's zero bytes."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def guess_encoding(lines: bytes) -> str:
    """The encoding of some lines that are not ASCII.

    Bytes that fit no code page are called UTF-8, so that reading reports the line that is not.
    """
    as_utf8 = decoder_for("utf-8", lenient=True).decode(lines, final=True)
    broken = as_utf8.count("\ufffd")
    if broken <= len(re.findall("[^\0-\x7f\xa0\ufffd]", as_utf8)) / 2:
        return "utf-8"
    words = [word for word in dict.fromkeys(_WORD.findall(lines)) if not word.isascii()][:2000]
    joined = b" ".join(words)
    foreign_runs = sum(map(len, _FOREIGN_RUN.findall(joined)))
    if foreign_runs < len(joined) / 4:
        return _latin_page(joined) or "utf-8"
    match = from_bytes(b" ".join([joined] * 4), cp_isolation=_OTHER_SCRIPTS).best()
    return match.encoding if match else "utf-8"


def _latin_page(words: bytes) -> str | None:
    fits = {page: _fit(words, page) for page in _ALPHABETS}
    best = max(fits, key=fits.__getitem__)
    # Names from many Western languages fit no one alphabet, yet are likelier than a near miss.
    if fits[best] < 1 and _is_western(words):
        return "cp1252"
    return best if fits[best] > 0.5 else None


def _fit(words: bytes, page: str) -> float:
    """The share of the accented letters and signs that one language of this page accounts for."""
    return max(_share_within(words, page, alphabet) for alphabet in _ALPHABETS[page])


def _is_western(words: bytes) -> bool:
    return _share_within(words, "cp1252", "".join(_ALPHABETS["cp1252"]) + "šžý") > 0.9


def _share_within(words: bytes, page: str, alphabet: str) -> float:
    try:
        text = words.decode(page)
    except UnicodeDecodeError:
        return 0.0
    known = alphabet + alphabet.upper() + _SIGNS
    characters = [character for character in text if not character.isascii()]
    fitting = sum(character in known for character in characters)
    return (fitting - len(_SIGN_INSIDE_WORD.findall(text))) / max(1, len(characters))
