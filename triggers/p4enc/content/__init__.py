"""From a file's bytes to the text that rules judge."""
