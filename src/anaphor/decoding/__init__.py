"""Running a model: beam search, scoring and low-precision layers."""
