"""A source and anyone's translation of it: paired, reviewed and mended."""
