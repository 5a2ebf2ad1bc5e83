"""Facts from English text by dependency parsing. spaCy is imported only when a parser is loaded."""

from memories.extraction.parser.files import DEFAULT_PARSER
from memories.extraction.parser.registry import canonical_name, fetch, is_ready, load

__all__ = ["DEFAULT_PARSER", "canonical_name", "fetch", "is_ready", "load"]
