from memories.search.request import SearchRequest
from memories.search.service import Found, SearchResult, search

__all__ = ["Found", "SearchRequest", "SearchResult", "search"]
