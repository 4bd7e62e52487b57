"""Actions that wait, for a dialog, a disk or a device, while the interface goes on."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.widget import Widget

from vibetest.model.failures import Failed
from vibetest.model.faults import Fault, InvalidInput

MOST_FAULTS = 3
P = ParamSpec("P")
W = TypeVar("W", bound=Widget)


def task(
    method: Callable[Concatenate[W, P], Coroutine[Any, Any, object]],
) -> Callable[Concatenate[W, P], None]:
    """Run the method as a worker. A call made while an earlier one is under way is dropped."""

    async def run(widget: W, /, *args: P.args, **kwargs: P.kwargs) -> None:
        with reported(widget):
            await method(widget, *args, **kwargs)

    @wraps(method)
    def start(widget: W, /, *args: P.args, **kwargs: P.kwargs) -> None:
        name = method.__name__
        mine = (one for one in widget.workers if one.node is widget and one.group == name)
        if all(one.is_finished for one in mine):
            work: Any = partial(run, widget, *args, **kwargs)
            widget.run_worker(work, name, name)

    return start


@contextmanager
def reported(widget: Widget) -> Iterator[None]:
    """Bad input, a lost device or a full disk is told to the person, and ends only this block."""
    try:
        yield
    except InvalidInput as error:
        shown = [_in_words(fault) for fault in error.faults[:MOST_FAULTS]]
        more = [f"… and {len(error.faults) - MOST_FAULTS} more"] * (len(error.faults) > MOST_FAULTS)
        widget.notify("\n".join(shown + more), severity="error", timeout=10)
    except (Failed, OSError) as error:
        widget.notify(str(error), severity="error", timeout=10)


def _in_words(fault: Fault) -> str:
    return "\n".join(filter(None, (str(fault.place), fault.message, fault.advice)))
