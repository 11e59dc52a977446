"""Files on disk: atomic writes, tables and small documents."""
