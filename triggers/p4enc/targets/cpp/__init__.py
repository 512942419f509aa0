"""How compilers on other machines misread C and C++ source."""
