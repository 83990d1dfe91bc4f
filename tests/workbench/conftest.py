import pytest

from playproof._language.worker import one_worker


@pytest.fixture(scope="module", autouse=True)
def shared_worker():
    with one_worker():
        yield
