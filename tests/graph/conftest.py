import pytest

pytest.register_assert_rewrite("tests.graph.viewer")


@pytest.fixture
def ann(cast):
    """The owner's private graph of the user Ann."""
    from tests.graph.viewer import Viewer

    return Viewer(cast, cast.owner, user_id="ann")
