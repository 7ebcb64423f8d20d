"""The checks of `hcom doctor`. None changes anything, or runs another program."""
