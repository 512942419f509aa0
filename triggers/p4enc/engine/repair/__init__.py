"""Repairs that keep a file's text, and a program's meaning."""
