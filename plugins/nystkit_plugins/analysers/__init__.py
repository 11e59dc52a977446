"""Analysers: each returns measures, tables, arrays and figures."""
