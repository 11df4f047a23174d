"""From callers' graphs and names to the solver's arrays, and back."""
