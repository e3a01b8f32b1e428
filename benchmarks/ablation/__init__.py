"""Switches each of the built-in models' patches off, and counts the sentences that it changes."""
