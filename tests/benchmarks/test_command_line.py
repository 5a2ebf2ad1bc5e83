import json
from argparse import ArgumentParser

import pytest

from benchmarks import command_line
from tests.benchmarks.test_locomo import SAMPLE


@pytest.fixture
def parse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for count in (1, 2):
        (tmp_path / f"{count}.json").write_text(json.dumps([SAMPLE] * count))
    parser = ArgumentParser()
    command_line.add_conversations(parser, at_least=2)
    command_line.add_embedder(parser, "fast")
    parser.add_argument("--runs", type=command_line.positive)
    return lambda line: parser.parse_args(line.split())


def test_the_conversations_come_read(parse):
    given = parse("2.json --runs 3")
    assert [each.id for each in given.conversations] == ["invented"] * 2
    assert (given.embedder, given.runs) == ("fast", 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("missing.json", "No such file"),
        ("1.json", "2 or more conversations"),
        ("2.json --embedder ?", "is not an embedder"),
        ("2.json --runs 0", "above 0"),
    ],
)
def test_a_bad_argument_ends_in_its_cause(parse, capsys, line, cause):
    with pytest.raises(SystemExit):
        parse(line)
    assert cause in capsys.readouterr().err
