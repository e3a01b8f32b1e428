"""The network, its vocabulary, and the files that they are kept in."""
