"""Preprocessors: each takes a recording and returns a changed copy."""
