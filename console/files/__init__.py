"""Text, tables and times as people save them, and where hridesk keeps its own files."""
