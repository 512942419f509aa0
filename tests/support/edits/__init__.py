"""Damaged and sound edits: making them, playing them, and judging what `fix` made of them.

Only `playing` imports p4enc, so that the rest cannot share its mistakes.
"""
