"""The Transformer and the mention block, in PyTorch."""
