import pytest

from tests.rest.script import Engineer
from tests.rest.stage import MODEL_ADDRESS, Stage


@pytest.fixture(scope="package")
def built_stage(database):
    return Stage()


@pytest.fixture
def stage(built_stage, settings):
    settings.TENANT_MODEL_ADDRESSES = [MODEL_ADDRESS]
    return built_stage


@pytest.fixture
def owner(cast):
    return Engineer(cast)
