"""The page's button for types."""


def test_types_go_on_top_of_heap_stacks(browser, flamegrind, shop_profile):
    flamegrind("render", "--metric=alloc", "-o", "page.html", shop_profile)
    page = browser.open("page.html", width=2000)
    assert not page.boxes("std::string")
    page.click_button("Types")
    assert page.boxes("std::string") and page.boxes("unsigned long[]")
    page.click_button("Types")
    assert not page.boxes("unsigned long[]")
