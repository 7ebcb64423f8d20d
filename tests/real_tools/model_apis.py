"""One scripted reply in the wire formats of the Anthropic, OpenAI and Gemini APIs."""

import json
from dataclasses import dataclass, field
from uuid import uuid4


@dataclass
class Reply:
    """Text, a call of one of the tool's own tools, or with `status` a refusal by the API."""

    text: str = ""
    tool: str = ""
    arguments: dict | str = field(default_factory=dict)
    namespace: str = ""
    status: int = 200


def new_id(prefix):
    return f"{prefix}_{uuid4().hex[:16]}"


def anthropic_events(reply):
    if reply.tool:
        block = {"type": "tool_use", "id": new_id("toolu"), "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "usage": usage, "delta": {"stop_reason": "tool_use" if reply.tool else "end_turn"}},
        {"type": "message_stop"},
    ]


def openai_events(reply):
    call = {"call_id": new_id("call"), "name": reply.tool, "namespace": reply.namespace}
    if not reply.tool:
        content = [{"type": "output_text", "text": reply.text}]
        item = {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}
    elif isinstance(reply.arguments, str):
        item = {"type": "custom_tool_call", "input": reply.arguments, **call}
    else:
        item = {"type": "function_call", "arguments": json.dumps(reply.arguments), **call}
    response = {"id": new_id("resp")}
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]


def gemini_events(reply):
    part = {"functionCall": {"name": reply.tool, "args": reply.arguments}} if reply.tool else {"text": reply.text}
    candidate = {"index": 0, "finishReason": "STOP", "content": {"role": "model", "parts": [part]}}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
    return [{"candidates": [candidate], "usageMetadata": usage}]


def frame(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def refusal(path, status):
    """Each API's words for a limit that trying again will not lift."""
    error = {"type": "rate_limit_error", "message": "You have reached your limit."}
    if path.endswith("/responses"):
        error["type"] = "usage_limit_reached"
    elif not path.endswith("/messages"):
        violation = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
        details = [{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]}]
        error |= {"code": status, "status": "RESOURCE_EXHAUSTED", "details": details}
    return {"type": "error", "error": error}


def respond(path, reply):
    """The content type and body for a request to this path."""
    if reply.status != 200:
        return "application/json", json.dumps(refusal(path, reply.status))
    for ending, events in [
        ("/messages", anthropic_events),
        ("/responses", openai_events),
        (":streamGenerateContent", gemini_events),
    ]:
        if path.endswith(ending):
            return "text/event-stream", "".join(map(frame, events(reply)))
    # What is left are token counts and Gemini's side requests.
    return "application/json", json.dumps({**gemini_events(reply)[0], "input_tokens": 10, "totalTokens": 10})
