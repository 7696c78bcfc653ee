"""Widgets draw a snapshot and emit intents. They own no session state."""
