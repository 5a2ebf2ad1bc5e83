"""Describe the machine that a figure was measured on."""

import os
import platform
from pathlib import Path

_CPU_INFO = Path("/proc/cpuinfo")
# These decide how fast a quantised model runs, by as much as tenfold.
_VECTOR_FLAGS = ("avx2", "avx512f", "avx512_vnni", "avx_vnni", "amx_int8", "asimddp", "i8mm")


def describe() -> str:
    cpu = _cpu_info()
    model = cpu.get("model name") or platform.processor() or platform.machine()
    flags = (cpu.get("flags") or cpu.get("Features", "")).split()
    if present := [flag for flag in _VECTOR_FLAGS if flag in flags]:
        model += f" ({', '.join(present)})"
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{model}, {os.cpu_count()} logical cores, {memory:.0f} GiB, "
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    )


def _cpu_info() -> dict[str, str]:
    lines = _CPU_INFO.read_text().splitlines() if _CPU_INFO.exists() else []
    fields = (line.partition(":") for line in lines)
    return {name.strip(): value.strip() for name, _, value in fields}
