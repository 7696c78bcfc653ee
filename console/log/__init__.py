"""The session log: one append-only JSON Lines file. docs/log-format.md is its specification."""
