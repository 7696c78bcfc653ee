"""Second codings, and how far two coders agree."""
