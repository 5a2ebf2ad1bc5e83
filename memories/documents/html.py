"""HTML: what a reader of the page would see, less its menus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from memories.documents import refusals
from memories.documents.blocks import (
    DEEPEST_INDENT,
    WIDEST_SPAN,
    Block,
    Reading,
    Shape,
    clean,
    one_line,
    table,
    whole_number,
)
from memories.documents.decoding import decode

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol", "menu")
_UNSEEN = (
    *("script", "style", "noscript", "template", "title", "nav", "select"),
    *("svg", "canvas", "iframe", "object", "rt", "rp"),
)
_BLOCKS = frozenset(
    {
        *_HEADINGS,
        *_LISTS,
        *("p", "div", "li", "dl", "dt", "dd", "pre", "blockquote", "hr", "address", "center"),
        *("main", "article", "section", "aside", "header", "footer", "figure", "figcaption"),
        *("table", "caption", "tr", "td", "th", "form", "fieldset", "legend", "details", "summary"),
    }
)
_INLINE = (
    *("a", "abbr", "b", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd"),
    *("mark", "picture", "q", "ruby", "s", "small", "source", "span", "strong", "sub", "sup", "u"),
)
KNOWN_TAGS = _BLOCKS.union(_UNSEEN, _INLINE, ("thead", "tbody", "tfoot"))

_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
# A browser reads on after these, and libxml2 may not.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
# libxml2 would take the rest of the page for the content of an XHTML <script/>.
_SELF_CLOSED = re.compile(r"<(script|style|title|iframe|textarea)\b[^<>]*/>", re.IGNORECASE)
_SPACES = re.compile(r"\s+")


def read(data: bytes) -> Reading:
    refusals.check_elements(data)
    return Reading(blocks_of(decode(data, is_html=True)))


def blocks_of(markup: str) -> list[Block]:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    markup = _SELF_CLOSED.sub("", _EARLY_END.sub("", clean(markup)))
    root = etree.fromstring(f"{markup}\n".encode(), parser)
    if parser.error_log.filter_from_fatals():  # it gave up part of the way through
        raise refusals.corrupt("HTML file")
    if root is None:
        return []
    title = one_line(root.findtext("head/title") or "")
    for element in root.iterfind("body//*"):
        if "hidden" in element.attrib or _HIDDEN.search(element.get("style", "")):
            element.tag = "template"
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    blocks = _Walk().through(root)
    if title and blocks and not any(block.level == 1 for block in blocks):
        return [Block(Shape.HEADING, title, 1), *blocks]
    return blocks


@dataclass
class _List:
    next_number: int | None  # None for bullets


class _Walk:
    """Gathers inline text, and ends a block wherever a browser would."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._text: list[str] = []
        self._lists: list[_List] = []
        self._mark = ""

    def through(self, root: etree._Element) -> list[Block]:
        # Not by recursion: unclosed tags nest as deep as the page is long.
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if element.tag in _BLOCKS:
                self._end_block()
            if event == "end":
                self._leave(element)
            elif whole := _as_whole(element):
                self._blocks.extend(block for block in whole if block.text.strip())
                walk.skip_subtree()
            else:
                self._enter(element)
        self._end_block()
        return self._blocks

    def _enter(self, element: etree._Element) -> None:
        if element.tag in _LISTS:
            self._lists.append(_List(_number(element, "start") if element.tag == "ol" else None))
        elif element.tag == "li":
            self._mark = self._next_mark()
        elif element.tag == "br":
            self._text.append("\n")
        elif element.tag == "img" and (alt := element.get("alt")):
            self._add(f" {alt} ")
        elif element.tag == "sup" and (element.text or "").isdigit():
            self._add("^")  # or 10² would read as 102
        self._add(element.text)

    def _leave(self, element: etree._Element) -> None:
        if element.tag in _LISTS:
            self._lists.pop()
        elif element.tag == "li":
            self._mark = ""
        self._add(element.tail)

    def _add(self, text: str | None) -> None:
        if text:
            self._text.append(_SPACES.sub(" ", text))

    def _next_mark(self) -> str:
        indent = "  " * min(len(self._lists) - 1, DEEPEST_INDENT)
        if not self._lists or (number := self._lists[-1].next_number) is None:
            return f"{indent}- "
        self._lists[-1].next_number = number + 1
        return f"{indent}{number}. "

    def _end_block(self) -> None:
        lines = map(one_line, "".join(self._text).split("\n"))
        self._text.clear()
        if text := "\n".join(filter(None, lines)):
            self._blocks.append(
                Block(Shape.ITEM if self._mark else Shape.PARAGRAPH, self._mark + text)
            )
            self._mark = ""


def _as_whole(element: etree._Element) -> list[Block]:
    """The blocks of an element that is read in one piece. Empty for any other."""
    if element.tag in _HEADINGS and next(element.iterdescendants("p", "table"), None) is None:
        return [Block(Shape.HEADING, _flat(element).strip("¶ "), int(element.tag[1]))]
    if element.tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        return [Block(Shape.CODE, "".join(map(str, element.itertext())).strip("\n"))]
    if element.tag == "table" and _holds_data(element):
        captions = [Block(Shape.PARAGRAPH, _flat(each)) for each in element.iter("caption")]
        return [*captions, table(_rows(element))]
    return []


def _holds_data(element: etree._Element) -> bool:
    """Whether a table has columns of values, rather than laying out a page."""
    if next(element.iterdescendants("table", *_HEADINGS), None) is not None:
        return False
    cells = list(element.iter("td", "th"))
    in_rows = sum(len(row.findall("td")) + len(row.findall("th")) for row in element.iter("tr"))
    return in_rows == len(cells) > len(list(element.iter("tr")))


def _rows(element: etree._Element) -> Iterator[list[str]]:
    """A cell that spans rows is repeated in each, so that a row stands alone."""
    spanning: dict[int, list[str]] = {}
    for row in element.iter("tr"):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while above := spanning.get(len(cells)):
                cells.append(above.pop())
            text = _flat(cell)
            spanning[len(cells)] = [text] * (min(_number(cell, "rowspan"), WIDEST_SPAN) - 1)
            cells += [text] + [""] * (min(_number(cell, "colspan"), WIDEST_SPAN) - 1)
        while above := spanning.get(len(cells)):
            cells.append(above.pop())
        yield cells


def _flat(element: etree._Element) -> str:
    pieces = []
    for event, each in etree.iterwalk(element, events=("start", "end")):
        if each.tag in _BLOCKS or each.tag == "br":
            pieces.append(" ")
        if event == "start":
            pieces += [each.get("alt", ""), each.text or ""]
        elif each is not element:
            pieces.append(each.tail or "")
    return one_line("".join(pieces))


def _number(element: etree._Element, attribute: str) -> int:
    return whole_number(element.get(attribute, ""), 1)
