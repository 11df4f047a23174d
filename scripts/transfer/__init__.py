"""Fit and measure the predictions of `ppialign.transfer`."""
