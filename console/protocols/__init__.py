"""Protocols: the TOML files that say what a session is."""

from console.protocols.chase import ChaseProtocol
from console.protocols.teaching import TeachingProtocol

AnyProtocol = ChaseProtocol | TeachingProtocol
BUILT_IN = ("chase", "teaching")
