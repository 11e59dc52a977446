"""Readers: each turns one kind of tracker file into a recording."""
