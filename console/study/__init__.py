"""A study: a plain folder whose logs are the truth."""
