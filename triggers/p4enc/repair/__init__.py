"""The work of `fix`: plans repairs, proves that they keep the text, writes them, and undoes them."""
