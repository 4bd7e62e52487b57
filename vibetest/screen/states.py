"""A control's state, which a tree may keep on any of the nodes that draw it."""

from vibetest.model.screen import Element
from vibetest.model.targets import Role
from vibetest.screen.labels import controls_for
from vibetest.screen.tree import Tree, is_backdrop


def is_selected(tree: Tree, element: Element) -> bool:
    """Selected as a tab is, or chosen as a radio button or a chip is."""
    control = tree.control_of(element)
    for one in tree.lineage(element):
        if one.role is Role.LIST or (one is not element and is_backdrop(tree, one)):
            break
        if one.selected or one.checked:
            return True
        if one is control:
            # A web page marks the list item as often as the link in it.
            parent = tree.elements[one.parent] if one.parent is not None else one
            if parent.selected and len(tree.children[parent.index]) == 1:
                return True
            break
    return bool(is_on(tree, element))


def is_on(tree: Tree, element: Element) -> bool | None:
    """None where it neither is nor labels one thing that says."""
    toggles = controls_for(tree, element, lambda one: one.checked is not None)
    return toggles[0].checked if len(toggles) == 1 else None


def is_focused(tree: Tree, element: Element) -> bool | None:
    """None where the keyboard is up for a field that the tree doesn't mark, as on iOS."""
    if tree.screen.keyboard and not any(one.focused for one in tree.elements):
        return None
    control = tree.control_of(element)
    if control is None:
        fields = controls_for(tree, element, lambda one: one.role is Role.FIELD)
        return element.focused or any(one.focused for one in fields)
    return control.focused or any(one.focused for one in tree.inside(control))
