"""Finding a spaCy pipeline's folder, and downloading it."""

import re
from pathlib import Path

from memories import installs
from tenants.errors import Unavailable

DEFAULT_PARSER = "spacy/en_core_web_sm"
HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
# A pipeline loads only in the minor version of spaCy that it was trained with.
SPACY_VERSION = "3.8"
CONDA_PACKAGE = f"spacy-model-en_core_web_sm={SPACY_VERSION}"
CONFIG = "config.cfg"
HUB_TIMEOUT_SECONDS = 10
# Conda tools differ in where they put a package that comes without Python.
_CONDA_PATTERNS = tuple(
    f"{site}en_core_web_sm/*/{CONFIG}"
    for site in ("", "site-packages/", "lib/python*/site-packages/")
)


def find(name: str) -> Path | None:
    """The pipeline's folder, if it is on this machine."""
    if not HUB_NAME.fullmatch(name):
        return Path(name) if Path(name, CONFIG).is_file() else None
    folder = _cached(name)
    if not installs.is_complete(folder):
        return None
    configs = (path for pattern in (CONFIG, *_CONDA_PATTERNS) for path in folder.glob(pattern))
    return next((path.parent for path in configs), None)


def download(name: str, *, progress: bool) -> None:
    folder = _cached(name)
    try:
        installs.fill(folder, lambda: _from_hub(name, folder, progress))
    except installs.InstallFailed as failure:
        problem = f"The parser {name} could not be fetched from huggingface.co ({failure})"
        if name != DEFAULT_PARSER:
            raise Unavailable(f"{problem}. Check the name and the network.") from failure
        _from_conda_forge(folder, problem)


def _cached(name: str) -> Path:
    return installs.cache_folder() / f"spacy-{SPACY_VERSION}--{name.replace('/', '--')}"


def _from_hub(name: str, folder: Path, progress: bool) -> None:
    import huggingface_hub as hub
    from huggingface_hub.utils.tqdm import disable_progress_bars, enable_progress_bars

    (enable_progress_bars if progress else disable_progress_bars)()
    try:
        # Asked first since it takes a timeout and does not retry: no network, no long wait.
        hub.model_info(name, timeout=HUB_TIMEOUT_SECONDS)
        # The wheel beside the files is a second copy of them.
        hub.snapshot_download(
            name, local_dir=folder, ignore_patterns="*.whl", etag_timeout=HUB_TIMEOUT_SECONDS
        )
    except Exception as error:  # the hub's client lets its transport's errors through
        raise installs.InstallFailed(type(error).__name__) from error
    if not (folder / CONFIG).is_file():
        raise installs.InstallFailed("it is not a spaCy pipeline")


def _from_conda_forge(folder: Path, problem: str) -> None:
    remedy = "or set MEMORYSITE_PARSER to the folder of an English spaCy pipeline"
    tool = installs.conda_tool()
    if tool is None:
        raise Unavailable(f"{problem}. Put micromamba, mamba or conda on PATH, {remedy}.")
    try:
        installs.fill(
            folder, lambda: installs.from_conda_forge(tool, folder, "--no-deps", CONDA_PACKAGE)
        )
    except installs.InstallFailed as failure:
        raise Unavailable(
            f"{problem} or from conda-forge ({failure}). Check the network, {remedy}."
        ) from failure
