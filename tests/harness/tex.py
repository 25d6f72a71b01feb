"""Compiling a fragment with the real LaTeX and BibTeX."""

import shutil
import subprocess

from tests.conftest import need

NAMES = [
    "深度求索",
    "臺灣隊",
    "さくら桜",
    "Пётр",
    "Wałęsa",
    "Renée",
    "😀",
    "R&D_50% #1 {a \\b ~^$ -- x",
]
_CJK_FILES = {
    "CJKutf8.sty": "latex-cjk-common",
    "c70gbsn.fd": "latex-cjk-chinese-arphic-gbsn00lp",
    "c70bsmi.fd": "latex-cjk-chinese-arphic-bsmi00lp",
    "c70min.fd": "latex-cjk-japanese-wadalab",
}


def compiled(folder, body, packages, *, bibliography=""):
    """Return the PDF's text, without its spaces. Any error of either program fails the test."""
    need(shutil.which("pdflatex"), "texlive-latex-recommended")
    need(shutil.which("pdftotext"), "poppler-utils")
    for file, package in _CJK_FILES.items() if "CJKutf8" in packages else ():
        need(subprocess.run(["kpsewhich", file], capture_output=True).stdout, package)
    start = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
    (folder / "paper.tex").write_text(f"{start}\n{body}\n\\end{{document}}\n", "utf-8")
    (folder / "cited.bib").write_text(bibliography, "utf-8")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper"]
    between = [["bibtex", "paper"]] if bibliography else []
    for command in (latex, *between, latex, ["pdftotext", "paper.pdf", "-"]):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0 and "Warning--" not in done.stdout, done.stdout[-2000:]
    return "".join(done.stdout.split())
