"""Documents that are ZIP archives of XML parts: Office Open XML, OpenDocument and EPUB."""
