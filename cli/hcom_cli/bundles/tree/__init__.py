"""The working tree of a handoff: `capture` reads it from its author's checkout, and `apply` rebuilds it in another."""
