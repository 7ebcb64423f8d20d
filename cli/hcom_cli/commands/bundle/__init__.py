"""`hcom bundle`, whose subcommands are rows of the command table."""
