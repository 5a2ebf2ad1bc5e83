"""The conversation around each message."""

from functools import cached_property

import numpy as np

from memories.ranking.candidates import Candidates, Flags, Floats, Integers, Role

# A session may run for months. After this long a silence, the talk has moved on.
SILENCE_SECONDS = 12 * 3600
# A deleted message or two does not part its neighbours.
WIDEST_GAP = 3

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_POSITION_BITS = np.uint64(24)


def in_spoken_order(candidates: Candidates, entries: Integers) -> Integers:
    """Each session's messages together and in order, the same however the entries arrived."""
    # Sorting one packed key is several times as fast as sorting by three.
    session = (candidates.session * candidates.is_message)[entries].astype(np.uint64)
    place = (session * _SCRAMBLE >> _POSITION_BITS << _POSITION_BITS) + candidates.position[
        entries
    ].astype(np.uint64)
    elsewhere = candidates.memory[entries].astype(np.uint64) * _SCRAMBLE * _SCRAMBLE
    return entries[np.where(session, place, elsewhere).argsort()]


class Threads:
    """Memories in spoken order, in runs of unbroken talk. Any other memory is a run of one."""

    def __init__(self, candidates: Candidates, entries: Integers) -> None:
        """`entries` has one entry for each memory, in spoken order."""
        session = candidates.session[entries] * candidates.is_message[entries]
        position, said_at = candidates.position[entries], candidates.said_at[entries]
        opens = np.ones(len(entries), dtype=bool)
        opens[1:] = (
            (session[1:] != session[:-1])
            | (session[1:] == 0)
            | (position[1:] - position[:-1] > WIDEST_GAP)
            | (np.abs(said_at[1:] - said_at[:-1]) > SILENCE_SECONDS)
        )
        self.index = np.arange(len(entries))
        self.starts = opens.nonzero()[0]
        self.thread = opens.cumsum() - 1
        self.first = self.starts[self.thread]
        self.last = np.append(self.starts[1:], len(entries))[self.thread] - 1
        self.alone: Flags = self.first == self.last
        self._speaker = candidates.speaker[entries]
        self._voice = self._speaker.astype(np.int64) * len(Role) + candidates.role[entries]

    def neighbour(self, offset: int) -> Integers:
        """The message so many places on, or the nearest that the thread has."""
        if offset < 0:
            return np.maximum(self.index + offset, self.first)
        return np.minimum(self.index + offset, self.last)

    def window_sums(self, running: Floats, before: int, after: int) -> Floats:
        """Sums over a window around each message, from the result of `running_totals`."""
        ends, starts = self.neighbour(after) + 1, self.neighbour(-before)
        return running.take(ends, axis=-1) - running.take(starts, axis=-1)

    @cached_property
    def between_people(self) -> Flags:
        """Whether two named speakers take turns in the thread."""
        previous = self._speaker[self.neighbour(-1)]
        turns = (previous != self._speaker) & (previous != 0) & (self._speaker != 0)
        dialogue: Flags = np.logical_or.reduceat(turns, self.starts)[self.thread]
        return dialogue

    @cached_property
    def prompt(self) -> Integers:
        """The message that each one replies to, or itself if none.

        People often reply in a burst of short messages, so that is the last by someone else.
        """
        prompt = self.neighbour(-1)
        for back in (2, 3):
            earlier = self.neighbour(-back)
            look_further = (self._voice[prompt] == self._voice) & (
                self._voice[earlier] != self._voice
            )
            prompt = np.where(look_further, earlier, prompt)
        return prompt


def running_totals(values: Floats) -> Floats:
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1), dtype=np.float32)
    np.cumsum(values, axis=-1, out=totals[..., 1:])
    return totals
