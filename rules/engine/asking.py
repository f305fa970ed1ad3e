"""Shortcuts that build a Question and read its answer from one set of answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from rules.engine.questions import NOBODY, Answer, Question, joined, keys_in
from rules.engine.resolution import Resolution


class Keyed(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def name(self) -> str: ...


K = TypeVar("K", bound=Keyed)


@dataclass(frozen=True)
class Asker:
    resolution: Resolution
    answers: Mapping[str, object]
    whose: str | None = None

    def _ask(
        self, key: str, label: str, kind: Any, default: Answer, fixed: Answer = None, **more: Any
    ) -> Answer:
        """A `fixed` answer is one that stored dice have settled. `more` goes to the Question."""
        question = Question(key, label, kind, default, gang=self.whose, **more)
        return self.resolution.ask(question, self.answers, fixed)

    def flag(self, key: str, label: str, default: bool = False, **more: Any) -> bool:
        return bool(self._ask(key, label, "flag", int(default), **more))

    def number(self, key: str, label: str, default: int | None = 0, **more: Any) -> int:
        return int(self._ask(key, label, "number", default, **more) or 0)

    def text(self, key: str, label: str, default: str = "", **more: Any) -> str:
        return str(self._ask(key, label, "text", default or None, **more) or "")

    def choice(
        self,
        key: str,
        label: str,
        options: Mapping[str, str],
        default: str | None = "",
        **more: Any,
    ) -> str:
        """The first option is the default unless another is named. None sets no default."""
        default = default if default != "" else next(iter(options), None)
        answer = self._ask(key, label, "choice", default, options=(*options.items(),), **more)
        return "" if answer in (None, NOBODY) else str(answer)

    def choices(
        self,
        key: str,
        label: str,
        options: Mapping[str, str],
        default: Sequence[str] = (),
        **more: Any,
    ) -> list[str]:
        if not options and not keys_in(self.answers.get(key)):
            return []
        pairs = (*options.items(),)
        return keys_in(self._ask(key, label, "several", joined(default), options=pairs, **more))

    def one(
        self, key: str, label: str, among: Sequence[K], nobody: str = "", **more: Any
    ) -> K | None:
        """With `nobody`, that is a choice too, and the default."""
        options = {NOBODY: nobody} if nobody else {}
        picked = self.choice(key, label, options | {e.key: e.name for e in among}, **more)
        return next((each for each in among if each.key == picked), None)

    def some(
        self, key: str, label: str, among: Sequence[K], default: Sequence[K] = (), **more: Any
    ) -> list[K]:
        options = {each.key: each.name for each in among}
        picked = self.choices(key, label, options, [each.key for each in default], **more)
        return [each for each in among if each.key in picked]

    def counted(self, key: str, label: str, among: Sequence[K], **more: Any) -> list[tuple[K, int]]:
        """Who did something, and then how many times each."""
        return [
            (each, self.number(f"{key}.{each.key}", f"{each.name}: how many?", 1, least=1, most=9))
            for each in self.some(key, label, among, **more)
        ]
