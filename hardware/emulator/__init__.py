"""A stand-in robot that keeps the wire protocol as strictly as real firmware should."""
