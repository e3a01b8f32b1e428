"""What a model is apart from its network: its name, manifest, vocabulary and inputs."""
