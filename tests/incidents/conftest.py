import pytest

from tests.data.exports import add
from tests.incidents.town import export


@pytest.fixture
def town(workspace):
    add(workspace, export())
    return workspace
