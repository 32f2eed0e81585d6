"""What a student typed, read as numbers or as a class."""
