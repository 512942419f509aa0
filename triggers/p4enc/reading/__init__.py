"""From a file's pieces to the blocks that rules judge."""
