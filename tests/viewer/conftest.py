"""Fixtures for the tests of the page and the SVG."""

from xml.etree import ElementTree

import pytest

from support.browser import Browser
from support.drawn_profiles import DEMO


@pytest.fixture
def browser(flamegrind, tmp_path):
    """A test fails if its page logs anything, throws, or asks for another file."""
    opened = Browser(flamegrind, tmp_path)
    yield opened
    opened.check()


@pytest.fixture
def page(browser):
    """The demo profile's page, wide enough for whole names."""
    return browser.render(DEMO, width=2000)


@pytest.fixture
def draw(flamegrind):
    """draw(TEXT, OPTION...) gives the root element of its SVG."""
    return lambda text, *options: ElementTree.fromstring(
        flamegrind("render", *options, input=text.encode(), text=False).stdout)
