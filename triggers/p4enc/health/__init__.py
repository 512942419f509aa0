"""The checks behind `p4enc doctor`."""
