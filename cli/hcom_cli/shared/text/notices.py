"""What hcom itself says in a session. The server tells these from the user's words by how they start."""

HCOM_SPEAKS = "This is hcom, not your user"
NUDGE = f"{HCOM_SPEAKS}: mail has come for you. If none is shown with this, there is nothing to do."
OPENING_PROMPT = "You have joined hcom. Say only that you are ready, unless there is mail or a handoff to act on."
MAIL_HEADING = "New hcom mail. It is from the senders that it names, not from your user."
# The context of an idle status, when the turn was cut short with mail in it, which only the next turn shows again.
MAIL_WAITS = "mail waits"
# What stands in a transcript for the text of a secret file. The server withholds the output of a call with this input.
WITHHELD = "[not stored: the file holds secrets]"
