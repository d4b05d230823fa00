"""An interface as a flat table of promises, and the rules by which a later one keeps them.

Each key names one thing that a program can use, such as `command do --urgent`. Its value holds
what the program may rely on. A later interface may add and loosen, but not remove or tighten.
"""

import json

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def _grows(old, new):
    return all(one in (new or ()) for one in old)


def _shrinks(old, new):
    return _grows(new or (), old)


_RULES = {
    "accepts": lambda old, new: new is None or _grows(old, new),
    "choices": lambda old, new: new is None or _grows(old, new),
    "bases": _grows,
    "defaults": _grows,
    "gives": _shrinks,
    "required": _shrinks,
    **dict.fromkeys(_LOWER_BOUNDS, lambda old, new: new is None or new <= old),
    **dict.fromkeys(_UPPER_BOUNDS, lambda old, new: new is None or new >= old),
}
"""Whether the new value keeps the promise of the old. Any other value must stay the same."""


def breaks(released, current):
    """A sentence for each promise of `released` that `current` does not keep."""
    found = []
    for name, promise in released.items():
        if name not in current:
            found.append(f"{name} is gone")
            continue
        for aspect, old in promise.items():
            new = current[name].get(aspect)
            if aspect == "default" and old in current[name].get("defaults", ()):
                continue
            if not (_RULES[aspect](old, new) if aspect in _RULES else old == new):
                found.append(f"{name}: {aspect} was {old!r}, and is {new!r}")
    return found


def of_input(name, schema, root=None):
    """What a JSON Schema lets a caller send."""
    for path, options in _walk(name, [schema], root or schema):
        promise = {"accepts": _types(options)}
        values = [one for one in options if one.get("type") != "null"]
        if values and all("enum" in one or "const" in one for one in values):
            promise["choices"] = [c for one in values for c in one.get("enum", [one.get("const")])]
        if objects := [one for one in values if "properties" in one]:
            required = set.intersection(*(set(one.get("required", ())) for one in objects))
            promise["required"] = sorted(required)
        for bounds, loosest in ((_LOWER_BOUNDS, min), (_UPPER_BOUNDS, max)):
            for bound in bounds:
                if given := [one[bound] for one in values if bound in one]:
                    promise[bound] = loosest(given)
        # The defaults inside a table are promised one by one.
        default = next((one["default"] for one in options if "default" in one), None)
        if default is not None and not isinstance(default, dict):
            promise["default"] = default
            # Where a route takes any action, one key has several. Each action promises its own.
            if others := [
                one["default"] for one in values if one.get("default", default) != default
            ]:
                promise["defaults"] = [default, *others]
        yield path, {aspect: value for aspect, value in promise.items() if value is not None}


def of_output(name, schema, root=None):
    """What a JSON Schema lets a caller read."""
    for path, options in _walk(name, [schema], root or schema):
        yield path, {"gives": types} if (types := _types(options)) else {}


def dumps(promises):
    """One promise a line, so that two releases can be compared with diff."""
    lines = (f"{json.dumps(name)}: {json.dumps(promises[name])}" for name in sorted(promises))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _walk(path, schemas, root, above=frozenset()):
    """Each path with the alternatives at it. Names of classes play no part, so they may change."""
    references = set()
    options = [one for schema in schemas for one in _options(schema, root, references)]
    yield path, options
    if references & above:
        return
    inner = {}
    for option in options:
        for key, schema in option.get("properties", {}).items():
            inner.setdefault(f".{key}", []).append(schema)
        for keyword, step in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(option.get(keyword), dict):
                inner.setdefault(step, []).append(option[keyword])
    for step, found in inner.items():
        yield from _walk(path + step, found, root, above | references)


def _options(schema, root, references):
    own = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf", "oneOf")}
    if reference := schema.get("$ref"):
        references.add(reference)
        target = root
        for part in reference.split("/")[1:]:
            target = target[part]
        return _options(target | own, root, references)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return [one for choice in choices for one in _options(own | choice, root, references)]
    return [schema]


def _types(options):
    """None where any value may stand."""
    types = {one.get("type") for one in options}
    if None in types:
        return None
    return sorted(types | ({"integer"} if "number" in types else set()))
