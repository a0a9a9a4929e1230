"""The same texts in every format that is read, for wide.py."""

import csv
import html
import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import cycle, product
from pathlib import Path

from PIL import Image
from tables import ATTRIBUTES, rows, write_csv, write_xlsx

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_OFFICE = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "manifest")
)
NOUNS = ("dog", "beach", "storm", "wedding", "school", "money", "train", "garden", "music", "doctor")
_LINES_A_PAGE = 30
_START = datetime(2024, 1, 13)


def table_of(texts: list[str]) -> list[list[object]]:
    return [["id", "text", *ATTRIBUTES], *rows(texts, len(texts))]


def write_tables(folder: Path, texts: list[str]) -> Iterator[Path]:
    header, *body = table = table_of(texts)
    write_csv(folder / "rows.csv", table, len(header))
    write_xlsx(folder / "rows.xlsx", table)
    lines = [json.dumps(dict(zip(header, row, strict=True)), default=str) for row in body]
    (folder / "rows.jsonl").write_text("\n".join(lines))
    (folder / "rows.json").write_text(f"[{','.join(lines)}]")
    return (folder / f"rows.{suffix}" for suffix in ("csv", "xlsx", "jsonl", "json"))


def write_documents(folder: Path, texts: Sequence[str]) -> Iterator[Path]:
    plain = ["".join(c for c in text if c.isascii() and (c.isalnum() or c in " .,!?'")) for text in texts]
    for name, make in _DOCUMENTS.items():
        content = make(plain)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        yield folder / name


def write_photos(folder: Path, captions: Sequence[str]) -> Path:
    folder.mkdir()
    for number, caption in enumerate(captions):
        exif = Image.Exif()
        exif[0x010E] = caption.encode("ascii", "ignore").decode()
        Image.effect_noise((32, 32), 50).save(folder / f"IMG_{number:05}.jpg", exif=exif)
    return folder


def write_vocabulary(path: Path, texts: Iterable[str], size: int) -> Path:
    """Words of the texts, and pairs of them once those run out."""
    words = [*dict.fromkeys(w for text in texts for w in text.lower().split() if w.isalpha() and len(w) > 4)]
    pairs = (f"{first} {second}" for first, second in product(words[:200], words[200:]))
    path.write_text("\n".join([*words, *(next(pairs) for _ in range(size - len(words)))][:size]))
    return path


def write_gold(path: Path, texts: Sequence[str]) -> Path:
    """The labels are arbitrary: only the time counts."""
    body = zip(texts, cycle(("joy", "fear", "anger")))
    write_csv(path, [[*row] for row in (("text", "label"), *body)], 2)
    return path


def correct_sheet(path: Path) -> None:
    """Add a tag to each row of a wide export."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *body = csv.reader(file)
    for row in body:
        row[header.index("tags")] += "; checked"
    write_csv(path, [[*row] for row in (header, *body)], len(header))


def _zipped(members: dict[str, str]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def _each(pattern: str, texts: Sequence[str]) -> str:
    return "".join(
        pattern.format(html.escape(text, quote=False), time=_START + timedelta(seconds=number), number=number)
        for number, text in enumerate(texts, 1)
    )


def _page(texts: Sequence[str]) -> str:
    return f"<html><body><article>{_each('<p>{}</p>', texts)}</article></body></html>"


def _docx(texts: Sequence[str]) -> bytes:
    body = _each("<w:p><w:r><w:t>{}</w:t></w:r></w:p>", texts)
    return _zipped(
        {"word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'}
    )


def _odt(texts: Sequence[str]) -> bytes:
    body = f"<office:body><office:text>{_each('<text:p>{}</text:p>', texts)}</office:text></office:body>"
    return _zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": f"<manifest:manifest {_OFFICE}/>",
            "content.xml": f"<office:document-content {_OFFICE}>{body}</office:document-content>",
        }
    )


def _epub(texts: Sequence[str]) -> bytes:
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    return _zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="index.opf"/></container>',
            "index.opf": f'<package><manifest>{item}</manifest><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": _page(texts),
        }
    )


def _pdf(texts: Sequence[str]) -> str:
    """PDFium rebuilds the table of offsets that this leaves out."""
    pages = [texts[start : start + _LINES_A_PAGE] for start in range(0, len(texts), _LINES_A_PAGE)]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        drawn = "BT /F 7 Tf 20 TL 20 760 Td " + _each("({})' ", lines) + "ET"
        page = f"/MediaBox[0 0 600 800]/Resources{font}/Contents {len(objects) + 2} 0 R"
        objects += f"<</Type/Page/Parent 2 0 R{page}>>", f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


_MESSAGE = (
    "From ann@example.org {time:%c}\nFrom: ann@example.org\nMessage-ID: <{number}@example.org>\n"
    "Date: {time:%a, %d %b %Y %X} +0000\nSubject: News\n\n{}\n\n"
)
_DOCUMENTS: dict[str, Callable[[Sequence[str]], str | bytes]] = {
    "long.txt": lambda texts: _each("{}\n\n", texts),
    "long.md": lambda texts: _each("- *Note* {}\n\n", texts),
    "long.html": _page,
    "long.rtf": lambda texts: "{\\rtf1\\ansi " + _each("{}\\par\n", texts) + "}",
    "long.docx": _docx,
    "long.odt": _odt,
    "long.epub": _epub,
    "long.pdf": _pdf,
    "long.eml": lambda texts: "From: ann@example.org\nSubject: News\n\n" + _each("{}\n\n", texts),
    "long.srt": lambda texts: _each("{number}\n{time:%X},000 --> {time:%X},900\n{}\n\n", texts),
    "mail.mbox": lambda texts: _each(_MESSAGE, texts),
    "chat.txt": lambda texts: _each("{time:%d/%m/%Y, %H:%M} - Ann: {}\n", texts),
}
