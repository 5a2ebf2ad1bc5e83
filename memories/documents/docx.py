"""DOCX, as it reads with its tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from memories.documents import refusals
from memories.documents.blocks import (
    DEEPEST_INDENT,
    WIDEST_SPAN,
    Block,
    Reading,
    Shape,
    one_line,
    table,
    whole_number,
)

Element = etree._Element

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_HEADING_STYLE = re.compile(r"heading ?([1-9])", re.IGNORECASE)
_BODY_TEXT_LEVEL = 9
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "p": " "}
# Deleted text, the second copy of each text box, and pronunciation guides.
_UNSEEN = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt", "{*}pPrChange", "{*}rPrChange")


def read(data: bytes) -> Reading:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            main = next(filter(_MAIN_PART.fullmatch, archive.namelist()), "word/document.xml")
            body = _part(archive, main)
            styles, numbering, *notes = (
                _optional_part(archive, f"word/{name}.xml")
                for name in ("styles", "numbering", "footnotes", "endnotes")
            )
    except (
        *(zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError),
        *(KeyError, EOFError, NotImplementedError, OSError, ValueError),
    ):
        raise refusals.corrupt("DOCX file") from None
    reader = _Reader(styles, numbering)
    blocks = list(reader.blocks(body))
    if not blocks and body.find(".//{*}blip") is not None:
        raise refusals.scanned()
    if noted := [block for part in notes for block in reader.blocks(part)]:
        blocks += [Block(Shape.HEADING, "Notes", 2), *noted]
    return Reading(blocks)


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    # No further than the size that it declares, which has been checked.
    with archive.open(name) as member:
        markup = member.read(archive.getinfo(name).file_size)
    refusals.check_elements(markup)
    root = etree.fromstring(markup, parser)
    for row in root.iterfind(".//{*}trPr/{*}del/../.."):
        row.tag = "del"
    etree.strip_elements(root, *_UNSEEN)
    return root


def _optional_part(archive: zipfile.ZipFile, name: str) -> Element:
    with suppress(KeyError):
        return _part(archive, name)
    return etree.Element("missing")


class _Reader:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {_attribute(each, "styleId"): each for each in styles.iter("{*}style")}
        levels = {
            _attribute(scheme, "abstractNumId"): {
                _attribute(level, "ilvl"): _value(level, "numFmt")
                for level in scheme.iter("{*}lvl")
            }
            for scheme in numbering.iter("{*}abstractNum")
        }
        self._list_formats = {
            _attribute(each, "numId"): levels.get(_value(each, "abstractNumId"), {})
            for each in numbering.iter("{*}num")
        }
        self._counts: Counter[tuple[str, int]] = Counter()

    def blocks(self, container: Element) -> Iterator[Block]:
        for element in _outermost(container, "p", "tbl"):
            if _name(element) == "tbl":
                yield from self._table(element)
            elif text := _text(element):
                yield self._paragraph(element, text)

    def _table(self, element: Element) -> Iterator[Block]:
        rows = [list(_outermost(row, "tc")) for row in _outermost(element, "tr")]
        if all(len(row) <= 1 for row in rows):  # a frame around ordinary text
            yield from self.blocks(element)
            return
        lines: list[list[str]] = []
        for row in rows:
            above, cells = lines[-1] if lines else [], list[str]()
            for cell in row:
                merged = cell.find("{*}tcPr/{*}vMerge")
                continues = merged is not None and _attribute(merged, "val") != "restart"
                cells += above[len(cells) : len(cells) + 1] if continues else [_text(cell)]
                cells += [""] * (min(whole_number(_value(cell, "tcPr/gridSpan")), WIDEST_SPAN) - 1)
            lines.append(cells)
        if (block := table(lines)).text:
            yield block

    def _paragraph(self, paragraph: Element, text: str) -> Block:
        lineage = list(self._lineage(paragraph))
        if level := _heading_level(lineage):
            return Block(Shape.HEADING, one_line(text), level)
        list_id = _inherited(lineage, "pPr/numPr/numId")
        if list_id in ("", "0"):
            return Block(Shape.PARAGRAPH, text)
        depth = min(whole_number(_inherited(lineage, "pPr/numPr/ilvl")), DEEPEST_INDENT)
        self._counts[list_id, depth] += 1
        for deeper in range(depth + 1, DEEPEST_INDENT + 1):
            del self._counts[list_id, deeper]
        is_bullet = self._list_formats.get(list_id, {}).get(str(depth), "bullet") == "bullet"
        mark = "-" if is_bullet else f"{self._counts[list_id, depth]}."
        return Block(Shape.ITEM, f"{'  ' * depth}{mark} {text}")

    def _lineage(self, paragraph: Element) -> Iterator[Element]:
        """The paragraph, its style, and the styles which that is based on."""
        yield paragraph
        name, seen = _value(paragraph, "pPr/pStyle"), set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = _value(self._styles[name], "basedOn")


def _heading_level(lineage: list[Element]) -> int:
    """1 for the title, 2 for Heading 1 and so on, and 0 for what is not a heading."""
    for element in lineage:
        # A style's id is translated, but its name is not.
        name = _value(element, "name") or _value(element, "pPr/pStyle")
        if outline := _value(element, "pPr/outlineLvl"):
            return whole_number(outline) + 2 if whole_number(outline) < _BODY_TEXT_LEVEL else 0
        if named := _HEADING_STYLE.fullmatch(name):
            return int(named[1]) + 1
        if name.lower() == "title":
            return 1
    return 0


def _text(container: Element) -> str:
    pieces = []
    walk = etree.iterwalk(container, events=("start",))
    for _, element in walk:
        name = _name(element)
        if name == "t":
            pieces.append(element.text or "")
        elif name == "pPr" or (name == "r" and _is_hidden(element)):
            walk.skip_subtree()
        else:
            pieces.append(_CHARACTERS.get(name, ""))
    return "\n".join(filter(None, map(one_line, "".join(pieces).split("\n"))))


def _is_hidden(run: Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and _attribute(vanish, "val") not in ("0", "false", "off")


def _outermost(container: Element, *names: str) -> Iterator[Element]:
    """Content controls and insertions may wrap a paragraph, a row or a cell."""
    for child in container:
        if _name(child) in names:
            yield child
        else:
            yield from _outermost(child, *names)


# Names are matched without their namespace, which differs between Word's two dialects.
def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next(
        (str(value) for key, value in element.items() if str(key).endswith(f"}}{name}")), ""
    )


def _value(element: Element, path: str) -> str:
    found = element.find("{*}" + path.replace("/", "/{*}"))
    return "" if found is None else _attribute(found, "val")


def _inherited(lineage: list[Element], path: str) -> str:
    return next(filter(None, (_value(element, path) for element in lineage)), "")
