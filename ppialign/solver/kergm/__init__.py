"""KerGM on arrays: no names, files or printing."""
