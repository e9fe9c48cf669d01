"""Finds which of many patterns match a name, at the cost of one look-up for each of its segments."""

from collections.abc import Iterable
from typing import NamedTuple

from sensa_tray.signals.patterns import canonical, fits, is_partial

_MAX_REMEMBERED_STEPS = 20_000


class _Branch:
    """A place in the tree of all the patterns' segments."""

    def __init__(self, repeats: bool = False) -> None:
        self.repeats = repeats
        self.children: dict[str, _Branch] = {}
        self.partials: list[str] = []
        self.ending: list[int] = []


class _State(NamedTuple):
    """Every place that a name's segments so far lead to."""

    branches: frozenset[_Branch]
    matched: tuple[int, ...]
    # The segments with a * beside other text that can come next.
    partials: tuple[str, ...]
    following: dict[str | tuple[str, ...], "_State"]


class NameIndex:
    def __init__(self, patterns: Iterable[Iterable[str]]) -> None:
        """Each pattern is given as its alternatives, and is known by its place in order."""
        self._root = _Branch()
        self._words: set[str] = set()
        for number, alternatives in enumerate(patterns):
            for alternative in alternatives:
                self._add(canonical(alternative).split("/"), number)
        self._forget()

    def matching(self, name: str) -> tuple[int, ...]:
        if self._steps > _MAX_REMEMBERED_STEPS:
            self._forget()
        state = self._start
        for segment in canonical(name).split("/"):
            # Words that no pattern holds all lead the same way.
            word: str | tuple[str, ...] = segment if segment in self._words else "*"
            if state.partials:
                fitting = (partial for partial in state.partials if fits(partial, segment))
                word = (segment if segment in self._words else "*", *fitting)
            state = state.following.get(word) or self._step(state, word)
            if not state.branches:
                break
        return state.matched

    def _add(self, segments: list[str], number: int) -> None:
        branch = self._root
        for segment in segments:
            if segment not in branch.children:
                branch.children[segment] = _Branch(repeats=segment == "**")
                if is_partial(segment):
                    branch.partials.append(segment)
            branch = branch.children[segment]
        self._words.update(segments)
        branch.ending.append(number)

    def _forget(self) -> None:
        self._steps = 0
        self._states: dict[frozenset[_Branch], _State] = {}
        self._start = self._state_of([self._root])

    def _step(self, state: _State, word: str | tuple[str, ...]) -> _State:
        reached = [branch for branch in state.branches if branch.repeats]
        for key in {word, "*"} if isinstance(word, str) else {*word, "*"}:
            reached += [branch.children[key] for branch in state.branches if key in branch.children]
        self._steps += 1
        state.following[word] = self._state_of(reached)
        return state.following[word]

    def _state_of(self, reached: list[_Branch]) -> _State:
        # A ** may stand for no segment. The list grows as it is walked.
        reached.extend(branch.children["**"] for branch in reached if "**" in branch.children)
        branches = frozenset(reached)
        if branches not in self._states:
            matched = sorted({number for branch in branches for number in branch.ending})
            partials = {key for branch in branches for key in branch.partials}
            self._states[branches] = _State(branches, tuple(matched), tuple(partials), {})
        return self._states[branches]
