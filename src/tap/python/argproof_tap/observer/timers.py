"""A call that sleeps, or backs off before a retry, would cost that time once for every sample."""

from functools import wraps
from types import ModuleType
from typing import Any

from ..calls import current_call

#: A long sleep is often a deadline, so what it guards gets a fair share of real time first.
SPEED_UP = 100
LONGEST_SECONDS = 0.3
#: The handler's own task can't be its deadline. It waits for a rate limit or a retry.
LONGEST_OWN_SECONDS = 0.01
#: A call that sleeps more often is waiting for the real clock.
MAX_SHORTENED = 100


def patch_time(module: ModuleType) -> None:
    setattr(module, "sleep", ShortSleep(module.sleep))


class ShortSleep:
    """Like the built-in function, it gets no `self` where a class keeps it as an attribute."""

    def __init__(self, sleep: Any) -> None:
        self._sleep = sleep
        wraps(sleep)(self)

    def __call__(self, seconds: Any) -> None:
        self._sleep(_shortened(seconds))


def patch_asyncio(module: ModuleType) -> None:
    """`anyio.sleep` ends here too."""
    sleep = module.sleep

    @wraps(sleep)
    async def short_sleep(delay: Any, *args: Any, **kwargs: Any) -> Any:
        call = current_call.get()
        longest = LONGEST_OWN_SECONDS if call and call.task is module.current_task() else LONGEST_SECONDS
        return await sleep(_shortened(delay, longest), *args, **kwargs)

    setattr(module, "sleep", short_sleep)


def _shortened(seconds: Any, longest: float = LONGEST_SECONDS) -> Any:
    call = current_call.get()
    if call is None or call.is_answered or call.sleep_count >= MAX_SHORTENED:
        return seconds
    if not isinstance(seconds, (int, float)) or not 0 < seconds < float("inf"):
        return seconds
    call.sleep_count += 1
    return min(seconds / SPEED_UP, longest)
