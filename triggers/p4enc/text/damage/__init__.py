"""Text that a tool destroyed, by reading a file in the wrong encoding or saving it in one that is too small."""
