"""What a submit adds to a check: the depot's policy, hidden paths and waivers."""
