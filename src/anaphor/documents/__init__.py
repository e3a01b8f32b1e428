"""Text in files: encodings, formats, sentences and protected spans. No PyTorch here."""
