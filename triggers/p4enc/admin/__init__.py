"""The work of `install` and `doctor`."""
