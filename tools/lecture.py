"""Assembling the 90-minute lecture from the lessons' own cells. `refresh_lessons.py` runs this."""

import ast
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

FOLDED, NOTES = {"jupyter": {"source_hidden": True}}, {"tags": ["notes"]}
TITLE = {
    "headline": "Where is the face in a Mooney face?",
    "notes": "Let the room look at the next picture before you say what it is.",
}
OPENING = """Three-dimensional shape from two tones

After Kemelmacher-Shlizerman, Basri and Nadler, CVPR 2008"""
# The slides, by their lessons and the first words of their headlines. Each lesson's own keep their order.
SLIDES = [
    ("01", "Where is the nose", "A program sees", "Side light", "Two accounts", "The evidence"),
    ("02", "A tilted card", "One brightness", "Brightness gives"),
    ("03", "One grey picture", "From two tones"),
    ("04", "Two different wires", "The impostor's gradient", "Turning all the mirrors"),
    ("05", "Two shapes", "The grey image changes"),
    ("06", "Three people", "ADMM drives", "The smooth answer"),
    ("07", "KB (Kemelmacher"),
    ("08", "CSH (Castelán"),
    ("09", "The paper compares", "The paper's result", "A method that ignores", "To the paper's methods"),
    ("07", "KB takes black", "Read as inequalities"),
    ("08", "Three lines of ridge", "Many faces beat one"),
    ("10", "Each pixel cuts", "Read as inequalities"),
    ("11", "Paint flatters"),
    ("12", "You find these", "Trained on drawings"),
    ("13", "The reader says"),
    ("14", "The model too", "The whole course", "The course in five"),
]
HOW = """# The course in 90 minutes

Choose **Run ▸ Run All Cells** before the class, then press the deck button in the toolbar.
The up and down arrow keys change slides, and so does a clicker. **Notes**, at the foot of a slide,
opens the speaker's notes in a window for your own screen.
They are also printed above each slide here."""
MAGIC = '''import ast

from IPython.core.magic import register_cell_magic

lessons = {}


@register_cell_magic
def lesson(number, source):
    """Run a cell among its own lesson's names, since two lessons may share a name."""
    names = lessons.setdefault(number, {"__name__": "__main__"})
    statements, last = ast.parse(source), ast.Constant(None)
    if isinstance(statements.body[-1], ast.Expr):
        last = statements.body.pop().value
    exec(compile(statements, "<slide>", "exec"), names)
    return eval(ast.unparse(last), names)'''


def _own_names(node: ast.AST) -> set[str]:
    """The names that are local to a function or a comprehension."""
    inside = list(ast.walk(node))
    stored = {part.id for part in inside if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    return stored | {part.arg for part in inside if isinstance(part, ast.arg)}


def reads(node: ast.AST) -> set[str]:
    """The notebook's names that a statement uses."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    found = set().union(*map(reads, ast.iter_child_nodes(node)))
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return found - _own_names(node) | reads(node.args)
    if isinstance(node, ast.ListComp | ast.DictComp | ast.SetComp | ast.GeneratorExp):
        return found - _own_names(node) | reads(node.generators[0].iter)
    if isinstance(node, ast.For):
        return found - _own_names(node.target) | reads(node.iter)
    return found


def _base(node: ast.AST) -> set[str]:
    """The name at the root of `a[0].b`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def writes(node: ast.AST) -> set[str]:
    """The notebook's names that a statement binds, or may change in place."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.alias):
        return {node.asname or node.name.partition(".")[0]}
    if isinstance(node, ast.Lambda | ast.comprehension):
        return set()
    if (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and isinstance(node.value.func, ast.Attribute)
    ):
        return _base(node.value.func) - {"lesson"}  # a module, whose functions only draw
    if isinstance(getattr(node, "ctx", None), ast.Store) and not isinstance(
        node, ast.Tuple | ast.List | ast.Starred
    ):
        return _base(node)
    return set().union(*map(writes, ast.iter_child_nodes(node)))


def groundwork(cells: list[NotebookNode], slides: list[NotebookNode]) -> dict[str, list[str]]:
    """The statements of a lesson's other cells that its slides depend on, by the id of their cell."""
    statements = [
        (cell, one) for cell in cells if cell.cell_type == "code" for one in ast.parse(cell.source).body
    ]
    last = max((at for at, (cell, _) in enumerate(statements) if cell in slides), default=-1)
    kept = {at for at, (cell, _) in enumerate(statements) if cell in slides}
    waiting = list(kept)
    for reader in waiting:  # it grows
        is_late = any(
            isinstance(part, ast.FunctionDef | ast.Lambda) for part in ast.walk(statements[reader][1])
        )
        for name in reads(statements[reader][1]):
            writers = [at for at in range(last + 1) if name in writes(statements[at][1])]
            earlier = [at for at in writers if at < reader]
            fresh = [
                at
                for at in earlier
                if isinstance(statements[at][1], ast.Assign | ast.FunctionDef)
                and name not in reads(statements[at][1])
            ]
            # A function may read a name that is bound only after it.
            needed = [at for at in earlier if at >= max(fresh, default=0)] or writers * is_late
            waiting += [at for at in needed if at not in kept]
            kept.update(needed)
    found: dict[str, list[str]] = {}
    for cell, one in (statements[at] for at in sorted(kept) if statements[at][0] not in slides):
        first = min([one.lineno, *(line.lineno for line in getattr(one, "decorator_list", []))])
        found.setdefault(cell.id, []).append("\n".join(cell.source.splitlines()[first - 1 : one.end_lineno]))
    return found


def _without_credit(source: str) -> str:
    """A lecture has no exercises, so it need not say whose code is running."""
    credit = r"(my|yours\([\w, ]*\))\.credit"
    return re.sub(credit, '""', re.sub(rf" ?\{{{credit}\}}", "", source))


def from_lesson(path: Path) -> dict[str, list[NotebookNode]]:
    """For each of a lesson's SLIDES: the code that it needs, its notes, and the slide itself."""
    cells, number = nbformat.read(path, 4).cells, path.name[:2]
    headed = {cell.metadata.mooney.headline: cell for cell in cells if "headline" in _about(cell)}
    starts = [start for lesson, *some in SLIDES if lesson == number for start in some]
    slides = [next(cell for words, cell in headed.items() if words.startswith(start)) for start in starts]
    needs, waiting, found = groundwork(cells, slides), [], {}
    for cell in cells:
        waiting += needs.get(cell.id, [])
        if cell not in slides:
            continue
        about = {key: _about(cell)[key] for key in ("headline", "notes")}
        notes = f"## {about['headline']}\n\n{about['notes']} (From [lesson {number}]({path.name}).)"
        made = [new_markdown_cell(notes, metadata=NOTES)]
        if waiting:
            made.insert(0, new_code_cell("\n".join([f"%%lesson {number}", *waiting]), metadata=FOLDED))
        if cell.cell_type == "code":
            source = f"%%lesson {number}\n{_without_credit(cell.source)}"
            made.append(new_code_cell(source, metadata={"mooney": about}))
        else:
            made.append(new_markdown_cell(cell.source, metadata={"mooney": about}))
        waiting, found[starts[slides.index(cell)]] = [], made
    return found


def _about(cell: NotebookNode) -> dict:
    return cell.metadata.get("mooney", {})


def assemble(lessons: list[Path]) -> NotebookNode:
    """The lecture, not yet run."""
    cells = [new_markdown_cell(HOW, metadata=NOTES), new_code_cell(MAGIC, metadata=FOLDED)]
    cells.append(new_markdown_cell(OPENING, metadata={"mooney": TITLE}))
    made = {path.name[:2]: from_lesson(path) for path in lessons}
    cells += [cell for number, *starts in SLIDES for start in starts for cell in made[number][start]]
    for number, cell in enumerate(cells):
        cell.id = f"lecture-{number}"  # random ids would change every diff
    return new_notebook(cells=cells)
