"""Simulated participants, and sessions that run with no robot and no waiting."""
