"""The YAML policy: reading it, and finding what it says of a path."""
