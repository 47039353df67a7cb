"""More digits, or fewer, in a document's tables and headline figures."""

from msgspec.structs import replace

from regreport.document.blocks import Block, Document, Facts, Table
from regreport.document.text import Number, Textual

# Counts, p-values and numbers as they were typed keep their form.
_ROUNDED = ("general", "bracketed", "share", "correlation", "logarithm")


def with_more_digits(document: Document, more: int) -> Document:
    def cell(value: Textual) -> Textual:
        if not isinstance(value, Number) or value.style not in _ROUNDED:
            return value
        # However few are asked for, an estimate keeps the first digit of its error.
        resolution = value.resolution and value.resolution * 10.0 ** -max(more, -1)
        digits = max(value.digits + more, min(value.digits, 2))
        return replace(value, digits=digits, resolution=resolution)

    def changed(block: Block) -> Block:
        if isinstance(block, Table):
            return replace(block, rows=[[*map(cell, row)] for row in block.rows])
        if isinstance(block, Facts):
            return Facts([(label, cell(value)) for label, value in block.items])
        return block

    if not more:
        return document
    sections = [replace(s, blocks=[*map(changed, s.blocks)]) for s in document.sections]
    return replace(document, sections=sections)
