import dataclasses
import enum
import inspect
from collections.abc import Collection, Mapping


def inputs_of(call: inspect.BoundArguments, ignore: Collection[str]) -> dict[str, object]:
    """The arguments that were given, by name."""
    inputs: dict[str, object] = {}
    for name, value in call.arguments.items():
        if call.signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD:
            inputs.update(value)
        else:
            inputs[name] = value
    return {name: value for name, value in inputs.items() if name not in ignore}


def as_json(value: object) -> object:
    """Turns what a framework parsed from the model's arguments back into JSON."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return list(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
