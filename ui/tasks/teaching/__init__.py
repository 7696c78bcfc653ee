"""The panels that are particular to teaching."""
