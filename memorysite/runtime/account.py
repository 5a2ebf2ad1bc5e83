"""The system account that runs PostgreSQL, which refuses to run as root."""

import os
import pwd
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from memorysite.runtime.errors import StartError

CANDIDATES = ("memorysite", "postgres", "nobody")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def for_postgres(cls) -> Self:
        """This user, or for root the first unprivileged account that exists."""
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        for name in CANDIDATES:
            try:
                entry = pwd.getpwnam(name)
            except KeyError:
                continue
            return cls(entry.pw_uid, entry.pw_gid)
        raise StartError(
            "PostgreSQL cannot run as root: add an account with `useradd --system memorysite`."
        )

    @property
    def is_other(self) -> bool:
        return self.uid != os.geteuid()

    def take(self, folder: Path) -> None:
        """Make a folder of ours, and all that it holds, this account's."""
        if not self.is_other or folder.stat().st_uid == self.uid:
            return
        # The top folder comes last, so that an interrupted run is repeated.
        for _, folders, files, parent in os.fwalk(folder, topdown=False):
            for name in (*folders, *files):
                os.chown(name, self.uid, self.gid, dir_fd=parent, follow_symlinks=False)
        os.chown(folder, self.uid, self.gid)

    def name_for(self, folder: Path, descriptor: int) -> str:
        """A path by which this account reaches a folder whose descriptor it inherits.

        The way through /proc skips the folders above, which may be closed to the account
        (/root, or one from `mktemp -d`), and gives it nothing else that lies in them.
        """
        through_proc = f"/proc/self/fd/{descriptor}"
        return through_proc if self.is_other and os.path.isdir(through_proc) else str(folder)

    def spawn(
        self,
        command: Sequence[str | Path],
        *,
        output: int | IO[bytes],
        descriptors: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        """Start a program in a session of its own, with none of our secrets in its environment."""
        environment = {"PATH": os.defpath, "LC_ALL": "C"}
        if "LD_LIBRARY_PATH" in os.environ:
            environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd="/",
            env=environment,
            pass_fds=descriptors,
            start_new_session=True,
            user=self.uid if self.is_other else None,
            group=self.gid if self.is_other else None,
            extra_groups=[] if self.is_other else None,
        )

    def run(self, command: Sequence[str | Path], *, descriptors: Sequence[int] = ()) -> str:
        """Run a program to its end and return what it printed."""
        with self.spawn(command, output=subprocess.PIPE, descriptors=descriptors) as process:
            try:
                output = process.communicate()[0].decode(errors="replace")
            except BaseException:
                process.terminate()
                process.wait()
                raise
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command, output)
        return output
