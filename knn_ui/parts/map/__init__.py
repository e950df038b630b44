"""Maps, and why one row gets its answer."""
