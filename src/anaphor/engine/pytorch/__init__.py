"""The back end for a GPU: PyTorch."""
