"""The choice of a mode, and one module for each way of solving."""
