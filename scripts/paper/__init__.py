"""The experiments of the KerGM paper. Run each from the checkout, as `python -m scripts.paper.synthetic`."""
