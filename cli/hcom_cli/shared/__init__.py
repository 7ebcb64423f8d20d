"""All of the client that the server may import. Every hook runs this file, so it imports nothing."""

__version__ = "0.2.0"
