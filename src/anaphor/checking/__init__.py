"""Doubtful pronouns in a finished translation."""
