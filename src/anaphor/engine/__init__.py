"""Running a model. `protocol.py` is all that the layers above know of it."""
