"""The centre: checks files, filters what the rules find, applies repairs, and gives the verdict."""
