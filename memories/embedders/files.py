"""Finding an ONNX model's files, in a folder or in the hub's cache, and downloading them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memories.embedders.base import EmbedderUnavailable

# In order of preference: a quantised model is up to four times as fast, and recalls as much.
GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
MODEL_CONFIG = "config.json"
POOLING_CONFIG = "1_Pooling/config.json"
PROMPT_CONFIG = "config_sentence_transformers.json"

HUB_TIMEOUT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class ModelFiles:
    folder: Path
    graph: Path


def in_folder(folder: Path) -> ModelFiles | None:
    """The model in a folder, if all that it needs is there."""
    graph = _first_graph(lambda name: (folder / name).is_file())
    if graph is None or not (folder / TOKENIZER).is_file():
        return None
    return ModelFiles(folder, folder / graph)


def in_cache(repository: str) -> ModelFiles | None:
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(repository, TOKENIZER)
    return in_folder(Path(tokenizer).parent) if isinstance(tokenizer, str) else None


def download(repository: str, *, progress: bool) -> None:
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    try:
        # Asked first since it takes a timeout and does not retry: no network, no long wait.
        listing = hub.model_info(repository, timeout=HUB_TIMEOUT_SECONDS).siblings or []
        names = {file.rfilename for file in listing}
        graph = _first_graph(names.__contains__)
        if graph is None or TOKENIZER not in names:
            raise EmbedderUnavailable(
                f"{repository} has no ONNX model with a {TOKENIZER}. "
                "Choose one that has, or export it to a folder."
            )
        # The tokeniser comes last, so that a model never looks ready while files are missing.
        for name in (
            MODEL_CONFIG,
            POOLING_CONFIG,
            PROMPT_CONFIG,
            graph,
            f"{graph}_data",
            TOKENIZER,
        ):
            if name in names:
                (enable_progress_bars if progress and graph in name else disable_progress_bars)()
                hub.hf_hub_download(repository, name, etag_timeout=HUB_TIMEOUT_SECONDS)
    except EmbedderUnavailable:
        raise
    except Exception as error:  # the hub's client lets its transport's errors through
        raise EmbedderUnavailable(
            f"{repository} could not be downloaded ({type(error).__name__}). "
            "Check the name and the network."
        ) from error


def _first_graph(exists: Callable[[str], bool]) -> str | None:
    return next(filter(exists, GRAPHS), None)
