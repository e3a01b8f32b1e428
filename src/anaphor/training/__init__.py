"""Training: recipes, corpora, mention tags, batches, the loss and the loop."""
