"""The JSON that the server sends, as types that mypy holds both the server and the client to."""

from datetime import datetime

# The server holds a datetime, and the client the ISO 8601 text that it was written as.
Time = datetime | str
