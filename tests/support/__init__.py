"""Servers, models and helpers for the tests."""
