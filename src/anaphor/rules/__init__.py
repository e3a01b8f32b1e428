"""What is wrong with a translation, ours or another's: one file a rule."""
