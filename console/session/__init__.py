"""What a session is, whatever its task: events, the fold and the shared rules. It has no clock, thread or I/O."""
