"""Runs a protocol on one recording in memory."""
