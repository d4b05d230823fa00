from pathlib import Path

from game.unplanned import page


def test_the_page_of_items_without_a_plan_is_up_to_date():
    path = Path(__file__).parents[2] / "docs/reference/unplanned-items.md"
    assert path.read_text() == page(), "Run `make docs`."
