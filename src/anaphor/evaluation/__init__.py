"""Measuring any system: BLEU, chrF, APT and contrastive suites."""
