"""Perforce triggers that keep badly encoded text out of a depot."""

__version__ = "1.2.0"
