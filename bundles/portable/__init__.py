"""Export and import. docs/bundles.md describes the file."""
