"""Numbers, amounts, times and dates: read in one language, and written in another."""
