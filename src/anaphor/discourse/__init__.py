"""What a document's other sentences say about this one."""
