from html.parser import HTMLParser

from tests.support.pages import admin_lists, fill, html_of, logged_in, page_addresses

MARKUP = (
    "\"><x-evil onx=1>'</textarea></title><x-evil> [a](javascript:evil()) <javascript:evil()> ![p](//evil.test/p.png)"
    "\n\n```<x-evil>\n<x-evil>\n```\n\n```html\n<x-evil>\n```\n\u202e\x1b]0;evil\x07"
)


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_no_field_puts_markup_on_any_page(device, nova):
    luna, path = device.start("luna", tool="<x-evil>", directory="<x-evil>"), '"><x-evil onx=1>.html'
    first = fill(luna, nova, MARKUP, path=path)
    made = fill(luna, nova, MARKUP, path=path, extends=first["bundle"])
    staff, shown = logged_in("staff", is_staff=True), 0
    addresses = [*page_addresses(**made, word="evil+<x-evil>"), f"/admin/moderate/redact-file/?id={made['file']}"]
    for model, address in admin_lists().items():
        if model._meta.app_label != "auth":
            addresses += [address, *(f"{address}{row.pk}/change/" for row in model.objects.all()[:2])]
    for address in addresses:
        html = html_of(staff, address)
        shown += "x-evil" in html
        for tag, attributes in Elements(html).found:
            assert tag != "x-evil" and "onx" not in attributes, address
            assert not attributes.get("href", "").startswith("javascript"), address
            assert attributes.get("src", "/static/").startswith(("/static/", "/admin/")), address
        assert address.startswith("/admin/") or not {"\u202e", "\x1b"} & set(html), address
    assert shown > 25


def test_every_answer_carries_a_strict_policy(client, db):
    for address in ("/login/", "/nowhere/", "/static/hcom/icon.svg"):
        policy = client.get(address)["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy and "*" not in policy and "http" not in policy
