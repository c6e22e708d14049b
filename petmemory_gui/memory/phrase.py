"""English sentences that keep their template, so that the window can translate them."""

from typing import Self


class Phrase(str):
    """A formatted sentence. Write the template as a literal: the translation test collects it."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        phrase = super().__new__(cls, template.format(**values) if values else template)
        phrase.template = template
        phrase.values = values
        return phrase
