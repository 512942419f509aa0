"""A change, a depot path, a workspace and local files: each lists files and hands over their content."""
