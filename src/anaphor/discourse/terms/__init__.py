"""Terms: those of a glossary, and those that a document repeats."""
