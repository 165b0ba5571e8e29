"""A thread pool, as behind `run_in_executor`, does not carry the current call to its workers."""

from functools import wraps
from types import ModuleType
from typing import Any

from ..calls import current_call


def patch_pool(module: ModuleType) -> None:
    submit = module.ThreadPoolExecutor.submit

    @wraps(submit)
    def submit_with_call(pool: Any, work: Any, /, *args: Any, **kwargs: Any) -> Any:
        call = current_call.get()

        def work_during_call() -> Any:
            token = current_call.set(call)
            try:
                return work(*args, **kwargs)
            finally:
                current_call.reset(token)

        return submit(pool, work_during_call) if call else submit(pool, work, *args, **kwargs)

    module.ThreadPoolExecutor.submit = submit_with_call
