"""The theme, the preferences and what this computer offers."""
