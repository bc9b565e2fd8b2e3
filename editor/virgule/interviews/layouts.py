"""The highlights as a Word document, a web page or Markdown."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote as as_address

from virgule.formats.characters import printable
from virgule.formats.documents import docx, html, markdown
from virgule.interviews.quotes import Quote

_LISTEN = "Listen"
_STYLE = """\
h1 { font-size: 1.5rem; }
section { margin: 2.2rem 0; }
blockquote { margin: 0.8rem 0; padding-inline-start: 1rem; border-inline-start: 4px solid #e3c42f; }
blockquote p { margin: 0.3rem 0; }
cite { font-size: 0.85em; font-style: normal; opacity: 0.7; }
.note { white-space: pre-wrap; }
audio { width: 100%; height: 2.2rem; }
"""


class ExportedHighlight(NamedTuple):
    """A highlight as it is exported."""

    quotes: Sequence[Quote]
    remarks: Mapping[str, str]
    """The note and the tags, by their labels."""
    clip: str | None = None
    """The path from the document to the sound, with forward slashes."""


def _markdown(title: str, entries: Sequence[ExportedHighlight]) -> bytes:
    escape, blocks = markdown.escaped_line, []
    for entry in entries:
        blocks.append("---")
        for text, source in entry.quotes:
            blocks.append(f"> {escape(text)}" + (source and f"\n>\n> — {escape(source)}"))
        for name, remark in entry.remarks.items():
            blocks.append(f"**{name}:** " + "  \n".join(map(escape, remark.splitlines())))
        if entry.clip:
            blocks.append(f"[{_LISTEN}]({as_address(entry.clip)})")
    return ("\n\n".join([f"# {escape(title)}", *blocks]) + "\n").encode()


def _html(title: str, entries: Sequence[ExportedHighlight]) -> bytes:
    escape = html.escaped
    lines = [f'<h1 dir="auto">{escape(title)}</h1>']
    for entry in entries:
        lines.append("<section>")
        for text, source in entry.quotes:
            cited = source and f"<cite>— {escape(source)}</cite>"
            lines.append(f'<blockquote dir="auto"><p>{escape(text)}</p>{cited}</blockquote>')
        for name, remark in entry.remarks.items():
            lines.append(f'<p class="note" dir="auto"><b>{name}:</b> {escape(remark)}</p>')
        if entry.clip:
            address = as_address(entry.clip)
            lines.append(f'<audio controls="" preload="metadata" src="{address}"></audio>')
        lines.append("</section>")
    return html.page("".join(line + "\n" for line in lines), title, style=_STYLE).encode()


def _docx(title: str, entries: Sequence[ExportedHighlight]) -> bytes:
    from docx.opc.constants import RELATIONSHIP_TYPE
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    document = docx.blank_document(printable(title))
    document.add_heading(printable(title), 1)
    for number, entry in enumerate(entries, 1):
        document.add_heading(str(number), 2)
        for text, source in entry.quotes:
            document.add_paragraph(printable(text), "Quote")
            if source:
                document.add_paragraph(printable(f"— {source}"))
        for name, remark in entry.remarks.items():
            paragraph = document.add_paragraph()
            paragraph.add_run(f"{name}: ").bold = True
            paragraph.add_run(printable(remark))
        if entry.clip:
            paragraph, kind = document.add_paragraph(), RELATIONSHIP_TYPE.HYPERLINK
            target = document.part.relate_to(as_address(entry.clip), kind, is_external=True)
            run, link = paragraph.add_run(_LISTEN), OxmlElement("w:hyperlink", {qn("r:id"): target})
            run.underline = True
            link.append(run._r)
            paragraph._p.append(link)
    return docx.packed(document)


LAYOUTS: dict[str, Callable[[str, Sequence[ExportedHighlight]], bytes]] = {
    docx.FORMAT.name: _docx,
    html.FORMAT.name: _html,
    markdown.FORMAT.name: _markdown,
}
