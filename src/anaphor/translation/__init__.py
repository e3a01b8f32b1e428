"""Texts, files, streams and requests through one driver."""
