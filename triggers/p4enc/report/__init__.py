"""Findings in each output format, as a trigger's reply, and in the log."""
