"""What bytes alone say: encodings, BOMs, and whether a reading is writing."""
