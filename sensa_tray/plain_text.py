"""Other people's text, made safe to show in a terminal or a log."""

import logging


def printable(text: str) -> str:
    """One line, in which line breaks, control characters and direction marks are spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\u3000" else repr(c)[1:-1] for c in text)


class LogFormatter(logging.Formatter):
    """Only a record's first line starts at the margin, so no name in it can pass for another record."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        return "\n    ".join(map(printable, super().format(record).split("\n")))
