"""`Price in the Eggs row`: where a table's column meets that row."""

from msgspec import structs

from vibetest.model.screen import Element
from vibetest.model.targets import Relation, Target
from vibetest.screen.geometry import same_row
from vibetest.screen.selection import candidates, reading_on
from vibetest.screen.tree import Tree


def in_cell(tree: Tree, target: Target) -> list[Element]:
    """The texts and controls of the cell that the target names, if it names one."""
    if target.anchor is None or target.relation is not Relation.IN or target.ordinal:
        return []
    rows = candidates(tree, structs.replace(reading_on(tree, target.anchor), role=None))
    if len(rows) != 1:
        return []
    row = rows[0].element
    named = candidates(tree, Target(target.name, quoted=True))
    heads = [one.element for one in named if _heads(tree, one.element, row)]
    if len(heads) != 1:
        return []
    others = [one for one in _line(tree, heads[0]) if not _share_a_column(one, heads[0])]
    return [
        one
        for one in _line(tree, row)
        if _share_a_column(one, heads[0])
        and not any(_share_a_column(one, other) for other in others)
    ]


def _heads(tree: Tree, head: Element, row: Element) -> bool:
    """Whether it is in a line of titles over the row, with no other table's titles between."""
    if head.rect.bottom > row.rect.top or _share_a_column(head, row):
        return False
    if head.column and row.column:
        between = tree.elements[head.index : row.index]
        return all(one.column for one in between if one.text)
    if head.kind == "th":
        return True
    return _lines_up(tree, head, row)


def _lines_up(tree: Tree, head: Element, row: Element) -> bool:
    """With no word from the platform, it takes three columns to tell a table from labelled values.

    Icons, and whatever is beside the table, need not line up.
    """
    whole = [_line(tree, head), _line(tree, row)]
    table = tree.fork(head, row)[0] or row
    worded = [[one for one in line if one.text and tree.within(one, table)] for line in whole]
    return any(
        len(titles) == len(cells) > 2 and all(map(_share_a_column, titles, cells))
        for titles, cells in (whole, worded)
    )


def _line(tree: Tree, element: Element) -> list[Element]:
    box = element.rect
    line = [
        one
        for one in tree.level_with(box.top, box.bottom)
        if same_row(one.rect, box)
        and one.visible == element.visible
        and one.kind != "s"
        and (one.text or one.label or tree.is_control(one))
    ]
    parents = {one.parent for one in line}
    return sorted((one for one in line if one.text or one.index not in parents), key=_sides)


def _sides(element: Element) -> tuple[int, int]:
    return element.column or (element.rect.left, element.rect.right)


def _share_a_column(a: Element, b: Element) -> bool:
    (a_left, a_right), (b_left, b_right) = _sides(a), _sides(b)
    return min(a_right, b_right) - max(a_left, b_left) > 1
