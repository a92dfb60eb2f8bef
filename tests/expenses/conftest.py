import pytest

from tests.expenses.books import Books


@pytest.fixture
def books(quits):
    return Books(quits)
