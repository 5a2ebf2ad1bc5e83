from hypothesis import given
from hypothesis import strategies as st

from memories.documents.blocks import Block, Shape
from memories.documents.chunks import CHUNK_WORDS, chunks_of
from memories.summaries import count_words
from tests.memories.documents.files import chunks, sections


def test_a_long_paragraph_is_cut_between_sentences_and_each_piece_has_the_heading():
    text = " ".join(f"Crate {n} holds ripe pears." for n in range(100))
    found = chunks(f"# Stock\n\n{text}")
    assert len(found) == 4
    assert " ".join(chunk.body for chunk in found) == text
    assert all(c.content.startswith("Stock\n\nCrate") and c.body.endswith(".") for c in found)


def test_each_piece_of_a_long_table_has_its_header_row():
    rows = "".join(f"| Crate {n} | {n} kg |\n" for n in range(80))
    found = chunks(f"| Item | Weight |\n| --- | --- |\n{rows}")
    assert len(found) > 1
    assert all(chunk.body.startswith("Item | Weight\nCrate") for chunk in found)
    assert sum(chunk.body.count("kg") for chunk in found) == 80


def test_a_heading_with_nothing_under_it_is_not_lost():
    assert sections("# A\n## B\n## C\ntext\n# D", "a.md") == [
        ("A > B", ""),
        ("A > C", "text"),
        ("D", ""),
    ]


UNITS = st.sampled_from(["word ", "End. ", "\n", "長い文章", "。", "x" * 90, "a | b"])
TEXTS = st.lists(st.tuples(UNITS, st.integers(1, 200)), min_size=1, max_size=4).map(
    lambda runs: "".join(unit * times for unit, times in runs)
)


@given(st.lists(st.tuples(st.sampled_from([Shape.PARAGRAPH, Shape.ITEM, Shape.CODE]), TEXTS)))
def test_chunks_are_bounded_and_lose_nothing(parts):
    blocks = [Block(shape, text) for shape, text in parts if text.strip()]
    bodies = [chunk.body for chunk in chunks_of(blocks)] if blocks else []
    assert all(0 < count_words(body) <= CHUNK_WORDS for body in bodies)
    assert "".join("".join(bodies).split()) == "".join("".join(b.text for b in blocks).split())
