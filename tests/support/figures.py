"""Reads the same figures from a page and from the command line, in a form that can be compared."""

from pathlib import Path

from support.reports import as_json


def number(text):
    """The first whole number in a text, which may have commas."""
    return int(text.split()[0].replace(",", ""))


def page_functions(page):
    """(name, self, total) for each row of the table, which must be in view."""
    while page.texts(".more-rows"):
        page.evaluate("document.querySelector('.more-rows').click()")
    rows = page.each("#functions tbody tr",
                     "[e.cells[0].title, e.cells[1].textContent, e.cells[3].textContent]")
    return sorted((name, number(own), number(total)) for name, own, total in rows)


def reported_functions(flamegrind, *arguments):
    rows = as_json(flamegrind, "report", "--by=function", *arguments)["functions"]
    return sorted((row["function"], row["self"], row["total"]) for row in rows)


def page_spots(page, metric):
    """(cost, function, place) for each hot spot that the overview lists."""
    rows = page.evaluate(f"""[...document.querySelectorAll("#findings [data-metric={metric}] li")]
        .map((e) => [e.firstChild.title, e.querySelector("code").title,
                     e.querySelector(".place")?.textContent ?? ""])""")
    return [(number(cost), name, place) for cost, name, place in rows]


def reported_spots(flamegrind, *arguments):
    def place(row):
        line = f":{row['line']}" if row["line"] else " (no line)"
        return Path(row["file"]).name + line if row["file"] else ""

    rows = as_json(flamegrind, "report", "--by=hot-spot", *arguments)["hot_spots"]
    return [(row["cost"], row["function"], place(row)) for row in rows]
