"""The only code that talks to Perforce."""
