"""Findings as text, as JSON, as a trigger's reply and as a log line."""
