"""Running text: decoding, lines, sentences, spans and protected spans."""
