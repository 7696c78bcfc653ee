"""Everything about a session that needs no window: protocols, rules, learners, the log and its fold."""

__version__ = "0.1.0"
