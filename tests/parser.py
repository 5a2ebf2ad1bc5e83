import pytest


@pytest.fixture(scope="session")
def parser():
    """The default parser, which is fetched if this machine lacks it."""
    from memories.extraction.parser import DEFAULT_PARSER, fetch, load

    fetch(DEFAULT_PARSER)
    return load(DEFAULT_PARSER)
