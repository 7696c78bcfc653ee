"""The panels that are particular to a chase."""
