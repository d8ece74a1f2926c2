"""A text file as blocks of UTF-8, whatever its encoding and whether or not it is gzipped."""

import codecs
import gzip
import re
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import accumulate, dropwhile, islice
from pathlib import Path

from cuedrop.errors import CuedropError
from cuedrop.tables.column import ColumnSpec
from cuedrop.tables.files import limits

BLOCK_BYTES = 8 * 2**20
_HEAD_BYTES = 2**20
# Big5 is left out, since chardet takes German for it.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"),
    *(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)),
]
_KNOWN_WORDS = 200
_GZIP = b"\x1f\x8b"
_DOS_END_OF_FILE = b"\x1a"


class TextFile:
    def __init__(self, path: Path, encoding: str | None, like: Sequence[ColumnSpec]) -> None:
        self.path = path
        self.warnings: list[str] = []
        self.encoding = self._detect_encoding(like) if encoding is None else _checked(encoding)
        with closing(self.blocks(_HEAD_BYTES)) as blocks:
            self.head = next(blocks, b"").decode()
        if not self.head.strip():
            raise CuedropError(f"{path} is empty. Save the table again, with a header and rows.")

    def has_more_lines_than(self, limit: int) -> bool:
        return any(lines > limit for lines in accumulate(map(_count_lines, self.blocks())))

    def blocks(self, size: int | None = None) -> Generator[bytes, None, None]:
        """The text in blocks that each end with a line."""
        rest = b""
        for chunk in self._utf8_chunks(size or BLOCK_BYTES):
            # A carriage return at the very end may be half of a line end.
            cut = (chunk.rfind(b"\n") + 1) or (chunk.rfind(b"\r", 0, -1) + 1)
            if cut:
                yield b"".join([rest, memoryview(chunk)[:cut]])
                rest = b""
            rest += chunk[cut:]
            if len(rest) > limits.ROW_BYTES:
                raise CuedropError(
                    f"{self.path} has a line longer than the limit of {limits.ROW_BYTES:,} bytes. "
                    "Save the table with one row on each line."
                )
        if rest := rest.removesuffix(_DOS_END_OF_FILE):
            yield rest + b"\n"

    def _utf8_chunks(self, size: int) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        try:
            for index, chunk in enumerate(self._raw_chunks(size)):
                is_plain = self.encoding == "utf-8" and not decoder.getstate()[0]
                utf8 = chunk if is_plain and chunk.isascii() else decoder.decode(chunk).encode()
                if b"\0" in utf8:
                    raise self._undecodable()
                yield utf8 if index else utf8.removeprefix(codecs.BOM_UTF8)
            decoder.decode(b"", final=True)
        except UnicodeError:
            raise self._undecodable() from None

    def _raw_chunks(self, size: int) -> Generator[bytes, None, None]:
        most = max(limits.UNPACKED_BYTES, limits.UNPACKED_RATIO * self.path.stat().st_size)
        with self.path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            try:
                while chunk := stream.read(size):
                    if stream.tell() > most:
                        raise CuedropError(
                            f"{self.path} unpacks to more than the limit of {most:,} bytes. "
                            "If you trust it, unpack it yourself and read the result."
                        )
                    yield chunk
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise CuedropError(
                    f"{self.path} is a damaged or incomplete gzip file. Fetch or pack it again."
                ) from error

    def _detect_encoding(self, like: Sequence[ColumnSpec]) -> str:
        import chardet

        # A table's digits and ASCII words mislead chardet, so it is shown only the other words.
        chunks = dropwhile(_is_ascii_text, self._raw_chunks(2**16))
        text = b"".join(islice(chunks, 4))
        runs = dict.fromkeys(re.findall(rb"[@-\xff]+", text))
        telling = text if b"\0" in text else b" ".join(run for run in runs if not run.isascii())
        found = chardet.detect(telling, include_encodings=_ENCODINGS, compat_names=False)
        encoding = _checked(found["encoding"] or "utf-8").removesuffix("-sig")
        if not encoding.startswith("utf"):
            encoding = _code_page_of_known_words(text, like, encoding)
            words = [repr(word[:30]) for word in telling.decode(encoding, "replace").split(" ")[:3]]
            self.warnings.append(
                f"{self.path} is not UTF-8, and was read as {encoding}. If {', '.join(words)} "
                "looks wrong, name the code page with --encoding, such as cp1252 or cp850."
            )
        return encoding

    def _undecodable(self) -> CuedropError:
        decoder = codecs.getincrementaldecoder(self.encoding)("replace")
        line = 1
        try:
            for chunk in self._raw_chunks(_HEAD_BYTES):
                good, *bad = re.split("[\0\ufffd]", decoder.decode(chunk), maxsplit=1)
                line += _count_lines(good.encode())
                if bad:
                    break
        except UnicodeError:  # UTF-16 without its byte order mark fails whatever `errors` says.
            pass
        return CuedropError(
            f"{self.path}, line {line}: there are bytes that are not {self.encoding} text. Remove "
            "them, name the encoding with --encoding (such as cp1252), or save the table as "
            "UTF-8 CSV, xlsx or Parquet."
        )


def _code_page_of_known_words(text: bytes, like: Sequence[ColumnSpec], guess: str) -> str:
    """The one in which the text has most of an earlier table's words, or else the guess."""
    known = (word for spec in like for word in (spec.name, *spec.levels) if not word.isascii())
    words = list(islice(known, _KNOWN_WORDS))

    def matches(page: str) -> int:
        return sum(map(text.decode(page, "replace").__contains__, words))

    return max([guess, *(page for page in _ENCODINGS if not page.startswith("utf"))], key=matches)


def _is_ascii_text(chunk: bytes) -> bool:
    return chunk.isascii() and b"\0" not in chunk


def _count_lines(block: bytes) -> int:
    return block.count(b"\n") or block.count(b"\r")


def _checked(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, UnicodeError):
        raise CuedropError(
            f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or a code page such as cp1252."
        ) from None
    return codecs.lookup(encoding).name
