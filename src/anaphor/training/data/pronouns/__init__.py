"""Training examples for pronouns, found in a corpus and made from it."""
