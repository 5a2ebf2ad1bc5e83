"""What in a new OpenAPI document would break a program that was written against an old one."""

_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")


class Comparison:
    def __init__(self, old, new):
        self.old, self.new, self._open = old, new, set()

    def breaks(self):
        for path, operations in self.old["paths"].items():
            for verb, old in operations.items():
                if new := self.new["paths"].get(path, {}).get(verb):
                    yield from self._operation(old, new, f"{verb} {path}")
                else:
                    yield f"{verb} {path} is gone"

    def _operation(self, old, new, where):
        yield from self._schema(_parameters(old), _parameters(new), where, is_sent=True)
        bodies = {"request": (old.get("requestBody", {}), new.get("requestBody", {}))}
        if bodies["request"][1].get("required") and not bodies["request"][0].get("required"):
            yield f"{where} needs a body"
        for status, response in old["responses"].items():
            if status not in new["responses"]:
                yield f"{where} no longer answers {status}"
            bodies[status] = response, new["responses"].get(status, {})
        for name, (before, after) in bodies.items():
            for media, body in before.get("content", {}).items():
                if (kept := after.get("content", {}).get(media)) is None:
                    yield f"{where} {name} is no longer {media}"
                    continue
                schemas = body.get("schema", {}), kept.get("schema", {})
                yield from self._schema(*schemas, f"{where} {name}", is_sent=name == "request")

    def _schema(self, old, new, where, is_sent):
        """What is sent must still be taken. What is answered must be what was expected."""
        if (pair := (id(old), id(new))) in self._open:
            return []  # a schema that holds itself
        self._open.add(pair)
        olds, news = _forms(old, self.old), _forms(new, self.new)
        found = []
        for each in olds if is_sent else news:
            pairs = [(each, n) for n in news] if is_sent else [(o, each) for o in olds]
            found += min((list(self._form(*p, where, is_sent)) for p in pairs), key=len)
        self._open.remove(pair)
        return found

    def _form(self, old, new, where, is_sent):
        given, taken = (old, new) if is_sent else (new, old)
        if taken.get("type", given.get("type")) != given.get("type"):
            yield f"{where} has another type"
        for name in set(taken.get("required", ())) - set(given.get("required", ())):
            yield f"{where}.{name} is {'required' if is_sent else 'optional'}"
        if is_sent:
            if "enum" in new and not set(old.get("enum", [None])) <= set(new["enum"]):
                yield f"{where} takes fewer values"
            for bound in filter(new.__contains__, _UPPER + _LOWER):
                sign = 1 if bound in _UPPER else -1
                if bound not in old or sign * new[bound] < sign * old[bound]:
                    yield f"{where} has a narrower {bound}"
        for name, before in old.get("properties", {}).items():
            if (after := new.get("properties", {}).get(name)) is None:
                yield f"{where}.{name} is gone"
            else:
                yield from self._schema(before, after, f"{where}.{name}", is_sent)
        for part in ("items", "additionalProperties"):
            if isinstance(old.get(part), dict) and isinstance(new.get(part), dict):
                yield from self._schema(old[part], new[part], f"{where}[]", is_sent)


def _parameters(operation):
    listed = operation.get("parameters", ())
    return {
        "properties": {each["name"]: each["schema"] for each in listed},
        "required": [each["name"] for each in listed if each.get("required")],
    }


def _forms(schema, document):
    if "$ref" in schema:
        named = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        return _forms(named, document)
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return [form for each in choices for form in _forms(each, document)]
    if isinstance(schema.get("type"), list):
        return [schema | {"type": each} for each in schema["type"]]
    return [schema]
