"""Run ppialign and other aligners on the same disguised input, and score them alike."""
