from benchmarks.timing import Timings, interleave


def test_both_actions_get_every_item_and_take_turns_at_going_first():
    calls = []
    first, second = interleave("xyz", calls.append, lambda item: calls.append(item.upper()))
    assert "".join(calls) == "xXYyzZ"
    assert len(first.seconds) == len(second.seconds) == 3


def test_percentiles_are_in_milliseconds():
    assert Timings([0.5, 0.125, 0.25]).percentile_ms(50) == 250
