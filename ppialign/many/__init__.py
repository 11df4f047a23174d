"""Groups of counterparts across two or more networks."""
