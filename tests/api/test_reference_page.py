from bookstore.api.credentials import create_key
from tests.factories import make_book


def test_a_call_can_be_tried_with_a_key_under_the_content_policy(open_page):
    make_book(genres=["Fantasy"])
    page = open_page("/api/v1/docs/")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".auth-container input").first.fill(create_key(name="Trying")[1])
    page.get_by_label("Apply credentials").first.click()
    page.get_by_role("button", name="Close").first.click()
    page.get_by_text("List the genres").click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/genres/") as tried:
        page.get_by_role("button", name="Execute").click()

    assert tried.value.request.headers["authorization"].startswith("Bearer grundy_key_")
    assert tried.value.json()["results"][0]["slug"] == "fantasy"
