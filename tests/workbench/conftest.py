import pytest


@pytest.fixture(scope="module")
def browser():
    from tests.rigs.browser import chromium

    with chromium() as launched:
        yield launched
