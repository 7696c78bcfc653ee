"""Protocols: the TOML files that say what a session is."""

from console.protocols.chase import ChaseProtocol

AnyProtocol = ChaseProtocol
BUILT_IN = ("chase",)
