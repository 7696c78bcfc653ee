"""What every layer uses: errors, seeded draws, immutable lists and plain wording."""
