import inspect
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel, create_model


class Tool(BaseModel):
    fn: Any
    fn_metadata: Any
    resolved_params: dict[str, Any]

    @classmethod
    def from_function(cls, fn, resolvers):
        parameters = [
            each for each in inspect.signature(fn).parameters.values() if each.name not in resolvers
        ]
        model = create_model("Arguments", **{each.name: (each.annotation, ...) for each in parameters})
        return cls(fn=fn, fn_metadata=SimpleNamespace(arg_model=model), resolved_params=resolvers)

    async def run(self, arguments):
        validated = dict(self.fn_metadata.arg_model(**arguments))
        return self.fn(**validated, **{name: resolve() for name, resolve in self.resolved_params.items()})
