# Nothing is imported here: a hook in a session that has not joined must start in a few milliseconds.
__version__ = "0.1.0"
