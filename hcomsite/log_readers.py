"""All that reacts to events."""

from hcomsite.notifications.reader import NotificationReader
from messaging.services.log_readers import LogReader
from messaging.services.subscription_notices import SubscriptionReader

READERS: list[type[LogReader]] = [SubscriptionReader, NotificationReader]
