"""Markdown, by way of the HTML that it stands for."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from memories.documents import html, plain
from memories.documents.blocks import Reading, clean_within_limit
from memories.documents.decoding import decode

# Sixteen levels of lists. The time that unmatched brackets take grows with it.
_DEEPEST_NESTING = 34
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_EMBEDDED_IMAGE = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+")
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
# One of these that is never closed hides all that follows it.
_HIDING = re.compile(r"script|style|title|template|noscript|nav|select|svg|canvas|iframe|object")


def read(data: bytes) -> Reading:
    text = clean_within_limit(_EMBEDDED_IMAGE.sub("", decode(data)))
    text = _FRONT_MATTER.sub(r"```\n\1\n```", text)
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST_NESTING}).enable("table")
    tokens = parser.parse(text)
    if any(token.level >= _DEEPEST_NESTING - 1 for token in tokens):
        # The parser drops what lies deeper, and the words matter more than the structure.
        return plain.read(data)
    closed = {name.lower() for name in re.findall(r"</(\w+)", text)}
    for token in tokens:
        for each in token.children or [token]:
            _keep_placeholder(each, closed)
    return Reading(html.blocks_of(parser.renderer.render(tokens, parser.options, {})))


def _keep_placeholder(token: Token, closed: set[str]) -> None:
    """In `List<String>` or `<your name>` the brackets are text, though they parse as a tag."""
    if token.type in ("html_inline", "html_block") and (tag := _TAG.match(token.content.lstrip())):
        name = tag[1].lower()
        if name not in closed and (name not in html.KNOWN_TAGS or _HIDING.fullmatch(name)):
            token.content = escape(token.content)
