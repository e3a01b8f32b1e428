"""The LibreTranslate API, and a web page."""
