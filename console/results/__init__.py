"""A study's results, worked out afresh from its logs and ledger."""
