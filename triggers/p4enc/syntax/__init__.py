"""Each language's comments, literals and declared encoding."""
