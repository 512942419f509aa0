"""The work of `init`: surveys a depot path, and writes the policy that fits it."""
