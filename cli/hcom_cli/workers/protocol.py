"""The SDK of the Agent Client Protocol. Only a runner imports it, and only from here."""

from pydantic import BaseModel

# Importing the SDK would build a validator for each of its types, 22 MB in all. A runner uses none of them: tools add
# fields and updates of their own, so it takes messages as plain JSON.
BaseModel.model_config["defer_build"] = True

from acp import PROTOCOL_VERSION, RequestError  # noqa: E402
from acp.connection import Connection  # noqa: E402

__all__ = ["PROTOCOL_VERSION", "Connection", "RequestError"]
