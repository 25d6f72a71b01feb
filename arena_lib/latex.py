"""Keeps what users wrote as text in LaTeX and BibTeX, in any script and under any engine."""

import re
import unicodedata
from functools import cache
from itertools import groupby
from typing import Any

import icu

_MACRO = r"\arenatext"
_DEFINITION = (
    r"\ifdefined\arenatext\else\ifdefined\Umathchar"
    # XeLaTeX and LuaLaTeX silently drop a character that their font lacks.
    r"\protected\def\arenatext#1#2#3#4#5{\ifnum0\iffontchar\font#3 1\fi\if\relax#1\relax\else"
    r"\ifdefined\xeCJKsetup1\fi\ifdefined\ltjsetparameter1\fi\fi>0 #4\else#5\fi}\else"
    # pdfLaTeX stops with an error.
    r"\protected\def\arenatext#1#2#3#4#5{\ifnum0\if\relax#1\relax\else\ifdefined\CJKfamily1\fi\fi"
    r">0 \begin{CJK}{UTF8}{#1}#4\end{CJK}\else\ifnum\pdfstrcmp{#2}{\encodingdefault}=0 #4\else#5"
    r"\fi\fi}\fi\fi"
)
"""A macro that prints text if the document can, and otherwise an ASCII stand-in.

Its arguments are a font of the CJK package and a font encoding, of which either has the text; a
code point to look for in a Unicode font; the text; and the stand-in.
"""

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {
        "{": r"\textbraceleft{}",  # BibTeX counts a brace even after a backslash.
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # After a row's end, these two would be read as its options.
        "*": "{*}",
        "`": "{`}",
    }
)
_ALWAYS_SET = re.compile(
    "[ -~\xc0-\xcf\xd1-\xdd\xdf-\xef\xf1-\xfd\xff\u0100-\u0103\u0106-\u010f\u0112-\u0117"
    "\u011a-\u0121\u0130\u0131\u0141-\u0144\u0147\u0148\u014c-\u0165\u016a-\u0171\u0174-\u017e"
    "\u2013\u2014\u2018\u2019\u201c\u201d\u2026]"
)
"""The characters that pdfLaTeX can typeset with its default fonts and no package."""
_ENCODINGS = {
    "T1": re.compile("[«»ÐðÞþĄąĐđĘęĮįŊŋŲų]"),
    "T2A": re.compile("[\u0401-\u040c\u040e-\u044f\u0451-\u045c\u045e\u045f\u0490\u0491]"),
}
"""The further characters that pdfLaTeX can typeset with each font encoding."""
_CJK_FONTS = {"gb2312": "gbsn", "big5": "bsmi", "shift_jis": "min"}
"""The CJK package's font for each character set. None has every character."""
_KANA = re.compile("[\u3041-\u30ff]")


def as_text(value: object) -> str:
    """Return the value as one line that shows as it was written. It may need `definitions`."""
    line = unicodedata.normalize("NFC", " ".join(str(value).split()))
    line = "".join(filter(str.isprintable, line))
    is_japanese = bool(_KANA.search(line))
    runs = groupby(line, lambda character: _font_for(character, is_japanese))
    return "".join(_typeset("".join(run), font) for font, run in runs)


def definitions(latex: str) -> str:
    """Return the line that must come before this LaTeX, or "" if it needs none."""
    return _DEFINITION if _MACRO in latex else ""


def has_cjk(latex: str) -> bool:
    return any(f"{_MACRO}{{{font}}}" in latex for font in _CJK_FONTS.values())


def _font_for(character: str, is_japanese: bool) -> str | None:
    """Return a font or a font encoding: None if none is needed, and "" if we know of none."""
    if _ALWAYS_SET.match(character):
        return None
    if unicodedata.east_asian_width(character) not in ("W", "F"):
        return next((name for name, has in _ENCODINGS.items() if has.match(character)), "")
    sets = ["shift_jis", *_CJK_FONTS] if is_japanese else _CJK_FONTS
    return next((_CJK_FONTS[each] for each in sets if character.encode(each, "ignore")), "")


def _typeset(text: str, font: str | None) -> str:
    if font is None:
        return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))
    latin = _romaniser().transliterate(text)
    stand_in = re.sub("[^ -~]", lambda each: f"(U+{ord(each[0]):04X})", latin).translate(_ESCAPES)
    needs = ("", font) if font in _ENCODINGS else (font, "")
    return _MACRO + "".join(f"{{{each}}}" for each in (*needs, ord(max(text)), text, stand_in))


@cache
def _romaniser() -> Any:
    """Return a transliterator to ASCII.

    It skips Han characters, since Chinese and Japanese read them differently.
    """
    return icu.Transliterator.createInstance("[:^Han:]; Any-Latin; Latin-ASCII")
