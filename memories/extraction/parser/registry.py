"""From a parser's name to the extractor."""

import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from memories.extraction.parser import files
from memories.extraction.parser.files import CONFIG, DEFAULT_PARSER, HUB_NAME
from tenants.errors import Unavailable

if TYPE_CHECKING:
    from memories.extraction.parser.extractor import ParserExtractor

_loaded: dict[str, "ParserExtractor"] = {}
_loading = threading.Lock()


def canonical_name(name: str) -> str:
    """A hub name, or a folder's full path. Raises ValueError, with the remedy, for a bad one."""
    name = name.strip()
    folder = Path(os.path.expanduser(name))
    if name and os.path.isfile(folder / CONFIG):
        return str(folder.resolve())
    if HUB_NAME.fullmatch(name):
        return name
    raise ValueError(
        f"it must be a hub name such as {DEFAULT_PARSER}, or the folder that holds a spaCy "
        f"pipeline's {CONFIG}"
    )


def is_ready(name: str) -> bool:
    """Whether the pipeline needs no download."""
    return files.find(name) is not None


def fetch(name: str, progress: bool = False) -> None:
    """Download the pipeline, unless it is already here."""
    if HUB_NAME.fullmatch(name) and not is_ready(name):
        files.download(name, progress=progress)
    _folder(name)


def load(name: str) -> "ParserExtractor":
    """This process's one instance of an extractor. It never downloads, and forgets a failure."""
    with _loading:
        if name not in _loaded:
            folder = _folder(name)
            from memories.extraction.parser.extractor import ParserExtractor
            from memories.extraction.parser.pipeline import Pipeline

            _loaded[name] = ParserExtractor(name, Pipeline(folder))
        return _loaded[name]


def _folder(name: str) -> Path:
    if folder := files.find(name):
        return folder
    raise Unavailable(
        f"The parser {name} is not on this machine. Run `memorysite up` with a network, "
        "or set MEMORYSITE_PARSER to the folder of an English spaCy pipeline."
    )
