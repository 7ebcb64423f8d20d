from playwright.sync_api import expect

FIX = "A grace period for refreshed tokens"


def open_the_fix(demo, visit):
    page = visit(demo, "/bundles/")
    page.get_by_role("link", name=FIX).click()
    return page


def test_a_handoff_opens_with_where_it_stands_and_leads_to_its_commits(demo, visit):
    page = open_the_fix(demo, visit)
    expect(page.locator("main h2").first).to_have_text("Where the work stands")
    page.get_by_role("link", name="Give a used token ten more seconds").click()
    expect(page.get_by_text("+GRACE = timedelta(seconds=10)")).to_be_visible()
    page.get_by_role("link", name="Follow it along the chain").click()
    expect(page.get_by_text("+@tokens.transaction")).to_be_visible()


def test_a_file_is_found_in_the_tree_linked_to_by_its_lines_and_downloaded(demo, visit):
    page = open_the_fix(demo, visit)
    page.get_by_role("searchbox", name="Filter files").fill("AUTH")
    expect(page.locator(".file-tree :is(a, summary):visible")).to_have_text(["shop/", "auth/", "sessions.py"])
    page.locator(".file-tree a:visible").click()
    page.locator("#L8 a").click()
    page.locator("#L9 a").click(modifiers=["Shift"])
    page.reload()
    expect(page.locator(".linked")).to_have_text(["LIFETIME = timedelta(minutes=30)", "GRACE = timedelta(seconds=10)"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "sessions.py"


def test_an_export_is_imported_through_the_form(demo, visit):
    page = open_the_fix(demo, visit)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export with its").click()
    page.goto("/bundles/import/")
    page.get_by_label("An export").set_input_files(download.value.path())
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported 0 bundles; 2 already there.")).to_be_visible()
