import requests

from tests.faults.processes import store_of


def test_a_database_error_that_quotes_the_row_is_logged_without_it(new_server):
    server, text = new_server("postgresql").start(), "Confidential"
    with store_of(server) as store:
        store.execute("ALTER TABLE messaging_message ADD CHECK (false)")

    assert "The server failed" in server.hcom("send", "--", text, status=1).stderr
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(server.login_link)
        form = {"text": text, "csrfmiddlewaretoken": browser.cookies["hcom_csrf"]}
        assert browser.post(f"{server.url}/compose/?q={text}", form).status_code == 500
        secrets = [text, server.token, server.login_link.rpartition("=")[2], browser.cookies["hcom_session"]]

    log = server.log.read_text()
    assert log.count("IntegrityError") == 2
    assert [secret for secret in secrets if secret in log] == []
