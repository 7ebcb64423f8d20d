"""What `hcom list` says of an agent, for the pages."""

from django import template

from hcom_cli.shared.text.agents import agents_by_project, detail_text, place_text, waking_text

register = template.Library()
register.filter("agents_by_project", agents_by_project)
register.filter("agent_detail", detail_text)
register.filter("agent_place", place_text)
register.filter("agent_waking", waking_text)
