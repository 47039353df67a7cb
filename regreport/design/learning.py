"""How transforms learn from all the rows in as few passes as their nesting allows.

A lesson is a generator. It yields a question about the rows, is sent the answer, and may ask again.
All lessons advance together, so one pass answers one question from each.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Generator, Iterable
from typing import Any

from msgspec import Struct

from regreport.sources.chunk import Chunk


class Question(Struct, frozen=True):
    summarise: Callable[[Chunk], Any]
    merge: Callable[[Any, Any], Any] = operator.add


Lesson = Generator[Question, Any, None]


def learn(lessons: Iterable[Lesson], ask: Callable[[Question], Any]) -> None:
    """Run the lessons to their ends. `ask` makes one pass over the rows."""
    pending = _advance((lesson, None) for lesson in lessons)
    while pending:
        answers = ask(_together(list(pending.values())))
        pending = _advance(zip(pending, answers, strict=True))


def _advance(answered: Iterable[tuple[Lesson, Any]]) -> dict[Lesson, Question]:
    pending = {}
    for lesson, answer in answered:
        try:
            pending[lesson] = lesson.send(answer)
        except StopIteration:
            continue
    return pending


def _together(questions: list[Question]) -> Question:
    return Question(
        lambda rows: [question.summarise(rows) for question in questions],
        lambda left, right: [q.merge(a, b) for q, a, b in zip(questions, left, right, strict=True)],
    )
