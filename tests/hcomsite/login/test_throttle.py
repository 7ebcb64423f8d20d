import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db.models import F

from hcomsite.login.throttle import PER_ACCOUNT_AND_ADDRESS, count_attempt
from hcomsite.models import LoginAttempt


def test_guesses_made_at_once_and_after_a_restart_share_one_count(server):
    form = server.http("GET", "/login/")
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)[1]

    def guess(_=None):
        fields = {"csrfmiddlewaretoken": token, "username": "owner", "password": "wrong"}
        return server.http("POST", "/login/", data=fields, cookies=form.cookies).status_code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(guess, range(8))) == [200] * PER_ACCOUNT_AND_ADDRESS + [429] * 3
    server.stop()
    server.start()
    assert guess() == 429


def test_a_clock_that_steps_back_does_not_lengthen_the_wait(db):
    for _ in range(PER_ACCOUNT_AND_ADDRESS):
        count_attempt("owner", "127.0.0.1")
    LoginAttempt.objects.update(at=F("at") + timedelta(hours=1))
    count_attempt("owner", "127.0.0.1")
    assert LoginAttempt.objects.count() == 1
