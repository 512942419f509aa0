"""How compilers and engines read bytes."""
