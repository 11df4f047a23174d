"""Read networks, hits, sequences and annotations as they are downloaded."""

import lazy_loader

# __init__.pyi lists the public names. Each is imported on first use, so that
# a command waits only for the readers that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
