import operator
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memories import index
from memories.models import Memory
from tests.cast import Cast, ok

VALUES = [None, True, False, 0, 1, 1.0, 2.5, 10, -3, "", "1", "10", "red", "Red", "r_d", "é", [1]]
STORED = [{}, *({"a": a, "b": b} for a, b in zip(VALUES, reversed(VALUES), strict=True))]
ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


def family(value):
    return float if type(value) is int else type(value)


def passes(stored, name, wanted):
    match name:
        case "eq":
            return family(stored) is family(wanted) and stored == wanted
        case "in":
            return any(passes(stored, "eq", each) for each in wanted)
        case "ne" | "nin":
            return not passes(stored, {"ne": "eq", "nin": "in"}[name], wanted)
        case "like" | "ilike":
            wildcards = {"%": ".*", "_": "."}
            pattern = "".join(wildcards.get(c, c[-1]) for c in re.findall(r"\\.|.", wanted))
            flags = re.IGNORECASE if name == "ilike" else 0
            return isinstance(stored, str) and bool(re.fullmatch(pattern, stored, flags))
    return family(stored) is family(wanted) and ORDERS[name](stored, wanted)


def matches(metadata, conditions):
    def holds(key, value):
        if key in ("AND", "OR", "NOT"):
            each = [matches(metadata, m) for m in (value if isinstance(value, list) else [value])]
            return {"AND": all(each), "OR": any(each), "NOT": not any(each)}[key]
        tests = value if isinstance(value, dict) else {"eq": value}
        return all(passes(metadata.get(key), *test) for test in tests.items())

    return all(holds(*condition) for condition in conditions.items())


values = st.sampled_from(VALUES)
ORDERED = [value for value in VALUES if family(value) in (float, str)]
PATTERNS = ["%", "r%", "R_D", r"r\_d", "_", "1%", "red"]
OPERANDS = {
    **dict.fromkeys(["eq", "ne"], VALUES),
    **dict.fromkeys(["in", "nin"], ([], [None], [1, "red"], [True, [1]])),
    **dict.fromkeys(ORDERS, ORDERED),
    **dict.fromkeys(["like", "ilike"], PATTERNS),
}
operations = st.sampled_from([(name, each) for name in OPERANDS for each in OPERANDS[name]])
leaves = st.dictionaries(
    st.sampled_from("abc"),
    values | st.lists(operations, min_size=1, max_size=2).map(dict),
    min_size=1,
    max_size=2,
)
filters = st.recursive(
    leaves,
    lambda inner: (
        st.fixed_dictionaries({"NOT": inner})
        | st.dictionaries(
            st.sampled_from(["AND", "OR", "NOT"]),
            st.lists(inner, min_size=1, max_size=3),
            min_size=1,
            max_size=2,
        )
    ),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def notes(database):
    admin = Cast().admin
    batch = [{"content": f"note {n}", "metadata": each} for n, each in enumerate(STORED)]
    ok(admin.post("/memories/batch", memories=batch))
    return admin


def agree(notes, conditions):
    expected = {f"note {n}" for n, each in enumerate(STORED) if matches(each, conditions)}
    assert set(notes.recall("note", filter=conditions, top_k=200)) == expected, conditions


@pytest.mark.parametrize("name", OPERANDS)
def test_each_operator_agrees_with_a_model(notes, name):
    for operand in OPERANDS[name]:
        agree(notes, {"a": {name: operand}})


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(conditions=filters)
def test_nested_filters_agree_with_a_model(notes, conditions):
    agree(notes, conditions)


def test_a_dotted_key_reaches_into_objects(cast):
    for text, metadata in [("nested", {"a": {"b": 1}}), ("flat", {"a.b": 1}), ("no", {"a": 1})]:
        cast.admin.remember(text, metadata=metadata)
    assert set(cast.admin.recall("note", filter={"a.b": 1})) == {"nested", "flat"}


@pytest.mark.parametrize("text", ["' OR true --", "%(tenant)s %s", '{"x"}.$1\\'])
def test_keys_and_values_are_only_data(cast, text):
    cast.admin.remember("wanted", metadata={text: text}, tags=[text])
    cast.admin.remember("other")
    assert cast.admin.recall("note", filter={text: text}) == ["wanted"]
    assert cast.admin.recall("note", tags=[text]) == ["wanted"]


def test_a_filter_applies_before_top_k(cast):
    cast.admin.say(*["green tea"] * 50)
    cast.admin.remember("Owns a bicycle", metadata={"team": "red"})
    assert cast.admin.recall("green tea", filter={"team": "red"}, top_k=1) == ["Owns a bicycle"]


def test_kinds_take_any_and_tags_take_all(cast):
    cast.admin.remember("fact", tags=["a", "b"])
    cast.admin.remember("event", kind="event", tags=["a"])
    cast.admin.say("message")
    assert set(cast.admin.recall("note", kinds=["event", "message"])) == {"event", "message"}
    assert set(cast.admin.recall("note", tags=["a"])) == {"fact", "event"}
    assert cast.admin.recall("note", tags=["a", "b"]) == ["fact"]


def test_since_and_until_are_half_open(cast):
    for day in "123":
        cast.admin.remember(f"day {day}", occurred_at=f"2024-01-0{day}")
    assert cast.admin.recall("day", since="2024-01-02", until="2024-01-03") == ["day 2"]


def test_as_of_finds_what_held_then(cast):
    cast.admin.remember("Lives in Oslo", occurred_at="2020-01-01")
    cast.admin.remember("Lives in Bergen", occurred_at="2023-01-01")
    old, new = cast.rows(Memory)
    with cast.inside():
        old.valid_to, old.superseded_by = new.valid_from, new
        old.save()
        index.refresh(old)
    assert cast.admin.recall("lives", as_of="2019-12-31") == []
    assert cast.admin.recall("lives", as_of="2022-12-31") == ["Lives in Oslo"]
    assert cast.admin.recall("lives", as_of="2023-01-01") == ["Lives in Bergen"]
    assert cast.admin.recall("lives") == ["Lives in Bergen"]
