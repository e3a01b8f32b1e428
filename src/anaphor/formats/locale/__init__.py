"""Localisation files: catalogues of messages, each under its key."""
