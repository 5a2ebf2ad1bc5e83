"""The conversation around each message."""

import numpy as np

from memories.ranking.candidates import Candidates, Flags, Floats, Integers, Role

# A session may run for months. After this long a silence, the talk has moved on.
SILENCE_SECONDS = 12 * 3600
# A deleted message or two does not part its neighbours.
WIDEST_GAP = 3
# How many messages to each side are nearby, and how many in a row can make up one reply.
NEARBY = 2
LONGEST_BURST = 3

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
        opens = _opens_thread(candidates, entries)
        self.index = np.arange(len(entries))
        self.starts = opens.nonzero()[0]
        self.thread = opens.cumsum() - 1
        self._first = self.starts[self.thread]
        self._last = np.concatenate((self.starts[1:], [len(entries)]))[self.thread] - 1
        self._neighbours: dict[int, Integers] = {0: self.index}
        self.alone: Flags = self._first == self._last
        self.in_talk = ~self.alone

        self.speaker = candidates.speaker[entries]
        self.role = candidates.role[entries]
        self.prompt = self._prompts()
        self.between_people = self._between_people()

    def neighbour(self, offset: int) -> Integers:
        """The message so many places on, or the nearest that the thread has."""
        if offset not in self._neighbours:
            self._neighbours[offset] = (
                np.maximum(self.index + offset, self._first)
                if offset < 0
                else np.minimum(self.index + offset, self._last)
            )
        return self._neighbours[offset]

    def window_sums(self, running: Floats, before: int, after: int) -> Floats:
        """Sums over a window around each message, from the result of `running_totals`."""
        through = running[..., 1:].take(self.neighbour(after), -1) if after else running[..., 1:]
        return through - running.take(self.neighbour(-before), -1)

    def _prompts(self) -> Integers:
        """The message that each one replies to; itself, for the first of a thread.

        People often reply in a burst of short messages, so that is the last by someone else.
        """
        voice = self.speaker.astype(np.int64) * len(Role) + self.role
        prompt = self.neighbour(-1)
        for back in range(LONGEST_BURST, 0, -1):
            earlier = self.neighbour(-back)
            prompt = np.where(voice[earlier] != voice, earlier, prompt)
        return prompt

    def _between_people(self) -> Flags:
        """Whether two named speakers take turns in each message's thread."""
        previous = self.speaker[self.neighbour(-1)]
        turns = np.logical_and(previous, self.speaker) & (previous != self.speaker)
        dialogue: Flags = np.logical_or.reduceat(turns, self.starts)[self.thread]
        return dialogue


def _opens_thread(candidates: Candidates, entries: Integers) -> Flags:
    session = (candidates.session * candidates.is_message)[entries]
    position, said_at = candidates.position[entries], candidates.said_at[entries]
    opens: Flags = session == 0
    opens[0] = True
    opens[1:] |= (
        (session[1:] != session[:-1])
        | (position[1:] - position[:-1] > WIDEST_GAP)
        | (np.abs(said_at[1:] - said_at[:-1]) > SILENCE_SECONDS)
    )
    return opens


def running_totals(values: Floats) -> Floats:
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1), dtype=np.float32)
    np.cumsum(values, axis=-1, out=totals[..., 1:])
    return totals
