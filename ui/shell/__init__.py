"""The application and its one window."""
