// it’s
