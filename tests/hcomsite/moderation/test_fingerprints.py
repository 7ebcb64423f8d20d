from hcomsite.models import ModerationEntry
from messaging.models import Fingerprint
from messaging.selectors.messages import REDACTION_MARK as MARK
from tests.hcomsite.moderation.test_actions import moderate
from tests.hcomsite.moderation.test_removal import remove
from tests.support.pages import logged_in


def test_a_word_that_was_kept_out_by_mistake_can_be_let_in_again(luna, nova):
    staff = logged_in("staff", is_staff=True)
    remove(staff, "import")
    luna.send("@nova", "import os")
    for fingerprint in Fingerprint.objects.all():
        moderate(staff, "forget-fingerprint", fingerprint.pk)
    luna.send("@nova", "import re")
    assert nova.read() == [f"{MARK} os", "import re"]
    assert ModerationEntry.objects.filter(action="forget-fingerprint").count() == 2
