"""Score alignments, predict from them, and show them."""

import lazy_loader

# __init__.pyi lists the public names. Each is imported on first use, so that
# scoring does not wait for pandas and Matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
