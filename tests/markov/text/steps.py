"""Counts the work that a call takes, in steps that do not depend on the machine.

Python's steps are the lines it runs. `re` works in C, so each search that is asked of it is done
again by a plain backtracking matcher, which counts its own steps and must find the same.
"""

import re
import sys
from functools import cache
from re import _compiler, _parser
from re import _constants as ops

_REPEATS = ops.MAX_REPEAT, ops.MIN_REPEAT, ops.POSSESSIVE_REPEAT


def lines_run(function, *arguments):
    lines = 0

    def trace(frame, event, argument):
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        function(*arguments)
    finally:
        sys.settrace(before)
    return lines


@cache
def _tree(pattern):
    """The pattern's parse, with whatever matches at most one character compiled by `re` itself."""
    parsed = _parser.parse(pattern.pattern, pattern.flags)

    def convert(nodes, flags):
        return [node(op, value, flags) for op, value in nodes]

    def node(op, value, flags):
        if op is ops.BRANCH:
            return op, [convert(branch, flags) for branch in value[1]]
        if op is ops.SUBPATTERN:
            return op, (value[0], convert(value[3], (flags | value[1]) & ~value[2]))
        if op in (*_REPEATS, ops.ASSERT, ops.ASSERT_NOT):
            return op, (*value[:-1], value[-1].getwidth()[0], convert(value[-1], flags))
        if op is ops.GROUPREF:
            return op, value
        state = _parser.State()
        state.flags = flags & ~re.UNICODE if flags & re.ASCII else flags
        return None, _compiler.compile(_parser.SubPattern(state, [(op, value)])).match

    return convert(parsed, parsed.state.flags)


class _Matcher:
    def __init__(self, text):
        self.text, self.steps, self.groups = text, 0, {}

    def ends(self, nodes, at, index=0):
        """Each place where the nodes can end if they start here, in the order that `re` tries."""
        if index == len(nodes):
            yield at
            return
        for end in self._node_ends(*nodes[index], at):
            yield from self.ends(nodes, end, index + 1)

    def _node_ends(self, op, value, at):
        self.steps += 1
        if op is None:
            if found := value(self.text, at):
                yield found.end()
        elif op is ops.BRANCH:
            for branch in value:
                yield from self.ends(branch, at)
        elif op is ops.SUBPATTERN:
            for end in self.ends(value[1], at):
                self.groups[value[0]] = self.text[at:end]
                yield end
        elif op is ops.GROUPREF:
            if self.text.startswith(self.groups[value], at):
                yield at + len(self.groups[value])
        elif op in _REPEATS:
            for end in self._repeat(op is ops.MIN_REPEAT, *value, at):
                yield end
                if op is ops.POSSESSIVE_REPEAT:
                    return
        else:
            direction, width, nodes = value
            start = at if direction > 0 else at - width
            holds = start >= 0 and next(self.ends(nodes, start), None) is not None
            if holds == (op is ops.ASSERT):
                yield at

    def _repeat(self, lazy, least, most, width, nodes, at):
        if lazy and least == 0:
            yield at
        stack = [(at, self.ends(nodes, at))]
        while stack:
            at, ends = stack[-1]
            end = next((end for end in ends if end > at), None) if len(stack) <= most else None
            if end is None:
                stack.pop()
                if not lazy and len(stack) >= least:
                    yield at
                continue
            if lazy and len(stack) >= least:
                yield end
            stack.append((end, self.ends(nodes, end)))


def search_steps(pattern, text):
    """The steps of finding every match."""
    matcher, spans, at = _Matcher(text), [], 0
    while at <= len(text):
        end = next(matcher.ends(_tree(pattern), at), None)
        if end is not None:
            spans.append((at, end))
        at = max(end or 0, at + 1)
    assert spans == [match.span() for match in pattern.finditer(text)], pattern
    return matcher.steps
