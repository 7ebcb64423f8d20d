"""Shows mail to a model, within the size that every tool passes on whole, and tells the person at its screen."""

from __future__ import annotations

from itertools import islice

from hcom_cli.sessions import bus
from hcom_cli.sessions.lookout import may_have_mail
from hcom_cli.sessions.receipts import of_page, shown_to, unread_except
from hcom_cli.shared.text.notices import MAIL_HEADING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hcom_cli.hooks.event import Event
    from hcom_cli.sessions.record import SessionRecord
    from hcom_cli.shared.wire.messages import MailJSON

DELIVERY_BYTES = 8000
MOST_MESSAGES = 99
LINES_ON_SCREEN = 10
START_ON_SCREEN = 100


def deliver(event: Event, record: SessionRecord, reader: str) -> bool:
    """Returns whether anything was shown. `reader` is the agent, or a subagent."""
    if not event.moment or not event.tool.can_show(event):
        return False
    if event.moment == "after_tool" and not may_have_mail(record, reader):
        return False
    from hcom_cli.mail import reading
    from hcom_cli.mail_pages import MOST_MESSAGES, next_page

    with reading(reader):
        mail = list(islice(unread_except(bus.client(record, reader), shown_to(record, reader)), MOST_MESSAGES + 1))
    if not mail:
        return False
    how = "call the hcom inbox tool" if record.has_mcp else f"run `hcom listen 0 --name {reader}`"
    room = DELIVERY_BYTES - len(MAIL_HEADING)
    page = next_page(reader, mail[:MOST_MESSAGES], room, how, has_more=len(mail) > MOST_MESSAGES)
    shown = [message for message in mail if message["event_id"] in page.shown]
    event.show(f"{MAIL_HEADING}\n\n{page.text}")
    for message in shown[:LINES_ON_SCREEN]:
        event.display(_line_for(message, reader))
    if len(shown) > LINES_ON_SCREEN:
        event.display(f"hcom: and {len(shown) - LINES_ON_SCREEN} more")
    record.showings.append(of_page(reader, event.moment, page, shown))
    return True


def _line_for(message: MailJSON, reader: str) -> str:
    from hcom_cli.shared.text.mail import mail_header
    from hcom_cli.shared.text.terminal import safe_line

    return f"hcom {mail_header(message, reader)} {safe_line(message['text'][:2000], START_ON_SCREEN)}"
