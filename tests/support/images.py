"""Reads the SVGs that `render` writes."""

SVG = "{http://www.w3.org/2000/svg}"


def boxes(image):
    """Each box's rectangle and label, by its tooltip."""
    return {title.text: {**rectangle.attrib, "label": label.text}
            for title, rectangle, label in image.find(f"{SVG}g[@id='frames']")}


def texts(image):
    return [text.text for text in image.iter(f"{SVG}text")]
