"""One contract for every kind of embedder, then what is particular to each."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from memories import embedders
from memories.embedders import DEFAULT_EMBEDDER, EmbedderUnavailable, files, remote
from memories.embedders.scale import measure_scale
from memories.text import Script
from tests.model_server import Reply, vectors_reply

AWKWARD = ["", " \n", "?", "🎉", "\x00", "\ud800", "猫", "word " * 5000, "x" * 20_000]


@pytest.fixture(scope="module")
def default_model():
    embedders.fetch(DEFAULT_EMBEDDER)
    return files.in_cache(DEFAULT_EMBEDDER)


@pytest.fixture
def fill(default_model):
    def fill(folder, configs=None):
        (folder / "model.onnx").symlink_to(default_model.graph)
        (folder / "tokenizer.json").symlink_to(default_model.folder / "tokenizer.json")
        for name, config in (configs or {}).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(json.dumps(config))
        return str(folder)

    return fill


@pytest.fixture(params=[DEFAULT_EMBEDDER, "fast", "remote"])
def embedder(request, default_model):
    if request.param == "remote":
        return embedders.load(request.getfixturevalue("provider").embedder_name)
    return embedders.load(request.param)


class TestEveryEmbedder:
    def test_any_text_gives_a_unit_vector(self, embedder):
        rows = np.vstack([embedder.embed_texts(AWKWARD), *map(embedder.embed_query, AWKWARD)])
        assert rows.dtype == np.float32
        assert len(rows) == 2 * len(AWKWARD)
        np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-4)

    def test_no_texts_give_no_rows(self, embedder):
        rows = embedder.embed_texts([])
        assert (len(rows), rows.ndim) == (0, 2)

    def test_a_query_is_closest_to_its_answer(self, embedder):
        texts = ["The ferry leaves at noon", "My passport expires in August", "Soup needs salt"]
        cosines = embedder.embed_texts(texts) @ embedder.embed_query("When is my passport due?")
        assert cosines.argmax() == 1

    def test_a_vector_does_not_depend_on_its_company(self, embedder):
        among = embedder.embed_texts(["A long and winding tale. " * 9, "Keeps bees", "Yes"])
        np.testing.assert_array_equal(among[1], embedder.embed_texts(["Keeps bees"])[0])

    def test_threads_get_the_same_vectors(self, embedder):
        texts = [f"Parcel {number} is late" for number in range(8)]
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(embedder.embed_query, texts))
        np.testing.assert_array_equal(together, [embedder.embed_query(text) for text in texts])

    def test_the_scale_has_a_range_for_every_script(self, embedder):
        assert all(embedder.scale.of(script).width > 0 for script in Script)

    def test_it_is_loaded_once(self, embedder):
        assert embedders.is_ready(embedder.name)
        assert embedders.load(embedder.name) is embedder


class TestScale:
    def test_the_default_model_is_trusted_in_english_and_not_in_chinese(self, default_model):
        scale = embedders.load(DEFAULT_EMBEDDER).scale
        assert scale.of(Script.ENGLISH).trust == 1
        assert scale.of(Script.CJK).trust < 0.3
        assert scale.of(Script.NONE).trust == 0

    def test_a_model_whose_cosines_are_all_high_is_read_alike(self):
        plain = embedders.load("fast")

        def crowded(texts):
            return np.hstack([0.5 * plain.embed_texts(texts), np.full((len(texts), 1), 0.75**0.5)])

        usual, high = plain.scale.of(Script.ENGLISH), measure_scale(crowded, crowded)
        assert high.of(Script.ENGLISH).unrelated == pytest.approx(0.75 + usual.unrelated / 4, 1e-3)
        assert high.of(Script.ENGLISH).width == pytest.approx(usual.width / 4, 1e-3)
        assert high.of(Script.ENGLISH).trust == usual.trust


class TestNames:
    @pytest.mark.parametrize("name", ["fast", DEFAULT_EMBEDDER, "litellm:ollama/all-minilm:22m"])
    def test_a_good_name_is_kept(self, name):
        assert embedders.canonical_name(f" {name} ") == name

    @pytest.mark.parametrize(
        "name", ["", "quick", "litellm:", "litellm:model", "/no/such", "a/b/c", "a\0", "x" * 999]
    )
    def test_a_bad_name_is_refused_with_the_choices(self, name):
        with pytest.raises(ValueError, match="litellm:PROVIDER/MODEL"):
            embedders.canonical_name(name)

    def test_a_folder_becomes_absolute(self, tmp_path, fill, monkeypatch):
        monkeypatch.chdir(fill(tmp_path))
        assert embedders.canonical_name(".") == str(tmp_path.resolve())

    def test_an_empty_folder_is_told_what_it_lacks(self, tmp_path):
        with pytest.raises(ValueError, match=r"tokenizer\.json"):
            embedders.canonical_name(str(tmp_path))


class TestLocalModels:
    def test_a_model_loads_once_its_files_arrive(self, tmp_path, fill):
        assert not embedders.is_ready(str(tmp_path))
        with pytest.raises(EmbedderUnavailable, match="must hold"):
            embedders.load(str(tmp_path))
        assert embedders.load(fill(tmp_path)).embed_query("hello").shape == (384,)

    def test_a_damaged_model_is_unavailable(self, tmp_path):
        for name in ("model.onnx", "tokenizer.json"):
            (tmp_path / name).write_text("not a model")
        with pytest.raises(EmbedderUnavailable, match="could not be loaded"):
            embedders.load(str(tmp_path))

    def test_loading_never_downloads(self):
        with pytest.raises(EmbedderUnavailable, match="not been downloaded"):
            embedders.load("nobody/nothing")

    @pytest.mark.parametrize(
        "configs",
        [
            {files.PROMPT_CONFIG: {"prompts": {"query": "query: ", "document": "passage: "}}},
            {files.MODEL_CONFIG: {"_name_or_path": "intfloat/e5-small-v2"}},
        ],
    )
    def test_a_models_prefixes_are_used(self, tmp_path, fill, configs):
        prefixed, plain = embedders.load(fill(tmp_path, configs)), embedders.load(DEFAULT_EMBEDDER)
        np.testing.assert_array_equal(
            [prefixed.embed_query("tea"), *prefixed.embed_texts(["tea"])],
            plain.embed_texts(["query: tea", "passage: tea"]),
        )

    def test_a_models_pooling_is_used(self, tmp_path, fill):
        name = fill(tmp_path, {files.POOLING_CONFIG: {"pooling_mode_cls_token": True}})
        first, mean = (embedders.load(n).embed_query("green tea") for n in (name, DEFAULT_EMBEDDER))
        assert 0 < first @ mean < 0.95

    def test_a_hub_that_fails_is_reported(self, provider, tmp_path):
        # In a process of its own, since the hub's client reads its address at import.
        result = subprocess.run(
            [sys.executable, "-c", "from memories import embedders; embedders.fetch('no/model')"],
            env=os.environ | {"HF_ENDPOINT": provider.url, "HF_HOME": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        assert "EmbedderUnavailable: no/model could not be downloaded" in result.stderr

    def test_the_fast_embedder_imports_nothing_heavy_and_leaves_logging_alone(self):
        program = (
            "import logging, sys; from memories import embedders; embedders.load('fast'); "
            "print(logging.root.handlers, {'django', 'litellm', 'onnxruntime'} & set(sys.modules))"
        )
        assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[] set()\n"


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")  # LiteLLM, on malformed replies
class TestRemoteModels:
    @pytest.mark.parametrize(
        "reply",
        [
            Reply(500, {"error": {"message": "secret text"}}),
            Reply(401, {"error": {"message": "secret text"}}),
            Reply(429, {"error": {"message": "secret text"}}),
            Reply(body=b"<html>secret text"),
            Reply(body={"data": "secret text"}),
            vectors_reply([[1.0]]),
            vectors_reply([[1.0], [1.0, 2.0]]),
            vectors_reply([[1.0], [float("nan")]]),
            vectors_reply([[1.0], [0.0]]),
            vectors_reply([[], []]),
            vectors_reply([["a"], ["b"]]),
        ],
    )
    def test_a_bad_reply_is_one_failure_that_quotes_nothing(self, provider, reply):
        provider.script.append(reply)
        with pytest.raises(EmbedderUnavailable) as failure:
            embedders.load(provider.embedder_name).embed_texts(["secret text", "more"])
        assert "secret" not in str(failure.value)
        assert len(provider.requests) == 1

    def test_a_silent_provider_times_out(self, provider, monkeypatch):
        monkeypatch.setattr(remote, "QUERY_TIMEOUT_SECONDS", 0.2)
        provider.script.append(Reply(hang=True))
        with pytest.raises(EmbedderUnavailable, match="Timeout"):
            embedders.load(provider.embedder_name).embed_query("anyone there?")

    def test_vectors_are_put_back_in_order(self, provider):
        provider.script.append(vectors_reply([[0.0, 2.0], [3.0, 0.0]], indexes=[1, 0]))
        rows = embedders.load(provider.embedder_name).embed_texts(["first", "second"])
        assert rows.tolist() == [[1, 0], [0, 1]]

    def test_a_change_of_width_is_refused(self, provider):
        embedder = embedders.load(provider.embedder_name)
        embedder.embed_texts(["before"])
        provider.width = 8
        with pytest.raises(EmbedderUnavailable, match="width"):
            embedder.embed_texts(["after"])

    def test_many_texts_go_in_batches(self, provider):
        assert len(embedders.load(provider.embedder_name).embed_texts(["text"] * 150)) == 150
        assert max(len(request["input"]) for request in provider.requests) <= 96

    def test_queries_leave_a_failed_provider_alone_for_a_while(self, provider):
        now = 0
        embedder = remote.RemoteEmbedder(provider.embedder_name, clock=lambda: now)
        provider.script.append(Reply(503, {}))
        for _ in range(3):
            with pytest.raises(EmbedderUnavailable):
                embedder.embed_query("hello")
        assert len(provider.requests) == 1
        now += remote.REST_SECONDS
        assert embedder.embed_query("hello").shape == (provider.width,)

    def test_the_scale_is_at_hand_after_a_query(self, provider):
        embedder = embedders.load(provider.embedder_name)
        embedder.embed_query("hello")
        provider.down = True
        assert embedder.scale.of(Script.ENGLISH).width > 0
