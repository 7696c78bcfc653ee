"""Robots: what they can be told, the supervised link to them, their drivers and an emulator."""
