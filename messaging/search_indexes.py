from messaging.lib.search_index import Index

MESSAGES = Index("search_messages", "messaging_message", "event_id", ("text",))
PROMPTS = Index("search_prompts", "messaging_exchange", "id", ("prompt",))
STEPS = Index("search_steps", "messaging_step", "id", ("text", "command", "file", "output", "input"))
