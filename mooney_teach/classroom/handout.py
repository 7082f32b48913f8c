"""`jupyter nbconvert --to handout`: a lesson or the lecture, as a page that prints well."""

import copy
import html
from collections.abc import Iterator
from typing import Any

from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

STYLE = """<style>
@page { margin: 16mm 14mm; }
body.jp-Notebook { max-width: 190mm; margin: auto; padding: 0; }
.jp-Notebook .jp-Cell, .jp-Cell-inputWrapper, .jp-Cell-outputWrapper, .jp-InputArea, .jp-OutputArea-child,
.jp-OutputArea-output, .jp-RenderedMarkdown { display: block !important; overflow: visible !important; }
.jp-Collapser, .anchor-link, details:not([open]) { display: none !important; }
.jp-OutputArea-child, figure, .jp-InputArea-editor, table { break-inside: avoid; }
h1, h2, h3 { break-after: avoid; }
pre { font-size: 8.5pt !important; white-space: pre-wrap !important; }
figure { margin: 0 0 4mm; text-align: center; }
figure img { max-width: 100%; max-height: 88mm; width: auto; }
figure h2, .celltag_slide h2 { text-align: left; font-size: 14pt !important; }
.celltag_slide .jp-RenderedMarkdown { break-inside: avoid; }
</style>"""


def _figure(still: NotebookNode, words: NotebookNode, heading: str) -> NotebookNode:
    """A still with its caption, and without the note that says how to make it live."""
    alt, _, caption = map(html.escape, words.get("data", {}).get("text/plain", "").partition("\n"))
    picture = f'<img src="data:image/png;base64,{still.data["image/png"]}" alt="{alt}">'
    for credit in "This runs our code, until yours passes its check.", "This runs your code.":
        caption = caption.replace(credit, "")
    page = f"<figure>{heading}{picture}<figcaption>{caption}</figcaption></figure>"
    return new_output("display_data", {"text/html": page})


def _outputs(outputs: list[NotebookNode], heading: str) -> Iterator[NotebookNode]:
    """A still is saved as two outputs, its picture and then its words. On paper they make one figure."""
    for output, following in zip(outputs, [*outputs[1:], NotebookNode()]):
        data = output.get("data", {})
        if "image/png" in data:
            yield _figure(output, following, heading)
        elif "mt-still" not in data.get("text/html", "") and not output.get("text", "").startswith(
            "This runs"
        ):
            yield output


def _for_paper(cell: NotebookNode, is_lecture: bool) -> NotebookNode:
    headline = cell.metadata.get("mooney", {}).get("headline", "") if is_lecture else ""
    heading = f"<h2>{html.escape(headline)}</h2>" if headline else ""
    if cell.cell_type != "code":
        tags = ["slide"] if headline else []
        return new_markdown_cell(f"{heading}\n\n{cell.source}", metadata={"tags": tags})
    is_task = {"exercise", "challenge"} & set(cell.metadata.get("tags", []))
    outputs = [one for one in cell.outputs if not is_task and not (is_lecture and "text" in one)]
    cell.outputs = list(_outputs(outputs, heading))
    if is_lecture or cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata["transient"] = {"remove_source": True}
    return cell


class Handout(HTMLExporter):
    """It leaves out folded code and answers, the speaker's notes, and all about running a notebook."""

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **options: Any) -> Any:
        self.exclude_input_prompt = self.exclude_output_prompt = True
        nb = copy.deepcopy(nb)
        tags = [set(cell.metadata.get("tags", [])) for cell in nb.cells]
        is_lecture = any("notes" in some for some in tags)
        nb.cells = [
            _for_paper(cell, is_lecture)
            for cell, some in zip(nb.cells, tags)
            if ("headline" in cell.metadata.get("mooney", {}) if is_lecture else "break" not in some)
        ]
        page, resources = super().from_notebook_node(nb, resources, **options)
        return page.replace("</head>", f"{STYLE}</head>", 1), resources
