"""Running a store: its first start, backup, restore, pruning and the demo."""
