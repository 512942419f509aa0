"""The one step that applies repairs, and proves that they keep the text."""
