import pytest


@pytest.fixture(scope="session")
def edges():
    """A network's edges as a set of "a b", each with its ids in order."""
    return lambda network: {" ".join(sorted(network.names[k] for k in edge)) for edge in network.edges}
