"""Files to passages and back. `table.py` lists the formats."""
