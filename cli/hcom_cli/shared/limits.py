"""The limits that the server enforces and the client also needs, to stop reading early or to ask for a full page."""

MIB = 1024 * 1024

MESSAGE_BYTES = MIB
LARGEST_PAGE_ROWS = 1000

BUNDLE_FILES = 1000
# A full bundle in base64, with room for the rest.
BUNDLE_REQUEST_BYTES = 96 * MIB
# A whole chain is held in memory while it is read, exported or imported.
CHAIN_BYTES = 256 * MIB
