"""What the SCI11+ engine can draw."""
