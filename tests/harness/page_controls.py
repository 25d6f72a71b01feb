"""The controls of a rendered drawing, and what a browser would send for them."""

import json
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    attributes: dict
    takes_speech: bool
    hidden: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict)
    """By name: the values of a list or of radio buttons, or else the attributes of the input."""
    buttons: list = field(default_factory=list)


class Controls(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.speech_boxes, self.longest_speech, self.ids = [], [], None, []
        self._form = self._list = None
        self._all_take_speech = False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        name = attributes.get("name")
        self.ids += [attributes["id"]] if "id" in attributes else []
        if "data-longest" in attributes:
            self.longest_speech = int(attributes["data-longest"])
        if tag == "div":
            self._all_take_speech |= attributes.get("hx-include") == "#t-speech"
        elif tag == "form":
            self._form = Form(attributes, self._all_take_speech)
            self.forms += [self._form] if "ws-send" in attributes else []
        elif name == "speech":
            self.speech_boxes.append(tag)
            self._form.takes_speech = True
            self.longest_speech = self.longest_speech or int(attributes.get("maxlength", 0))
        elif tag == "button":
            self._form.buttons.append(attributes)
        elif tag == "select":
            self._list = self._form.fields[name] = []
        elif tag == "option":
            self._list.append(attributes.get("value"))
        elif tag == "input" and attributes.get("type") == "hidden":
            self._form.hidden[name] = attributes["value"]
        elif tag == "input" and attributes.get("type") == "radio":
            self._form.fields.setdefault(name, []).append(attributes["value"])
        elif tag == "input":
            self._form.fields[name] = attributes

    def handle_data(self, data):
        if self._list and self._list[-1] is None:
            self._list[-1] = data

    def clicks(self):
        """Yield each form with what it sends, for all that takes clicks alone."""
        for form in self.forms:
            for sent in (*_by_one_click(form), *_by_picking(form), *_by_moving_a_piece(form)):
                yield form, form.hidden | sent

    def fillings(self, move):
        """Yield each form with what it sends, when its fields are filled with parts of the move."""
        for form in self.forms:
            for button in filter(_submits, form.buttons):
                pressed = {button["name"]: button["value"]} if "name" in button else {}
                if form.fields or not pressed:
                    numbers = re.findall(r"\d+(?:\.\d+)?", move)
                    for filled in _filled(list(form.fields.items()), move, numbers):
                        yield form, form.hidden | pressed | filled


def _submits(button):
    return button.get("type", "submit") == "submit" and not {"disabled", "hidden"} & set(button)


def _by_one_click(form):
    return [
        {each["name"]: each["value"]} for each in form.buttons if _submits(each) and "name" in each
    ]


def _by_picking(form):
    """As in picking.js: each key of a move needs a button, and the first an enabled one."""
    keys = {button.get("data-key") for button in form.buttons}
    enabled = {button.get("data-key") for button in form.buttons if "disabled" not in button}
    steps = json.loads(form.attributes.get("data-steps", "{}"))
    return [
        {"move": move} for move, each in steps.items() if each[0] in enabled and set(each) <= keys
    ]


def _by_moving_a_piece(form):
    """As in boards.js: a piece, then a square, and then what a pawn becomes."""
    squares = {button.get("data-square") for button in form.buttons if "name" in button}
    promotions = [button["data-promotion"] for button in form.buttons if "data-promotion" in button]
    return [
        {"action": f"[{piece['data-square']}{target}{promotion}]"}
        for piece in form.buttons
        for target in squares.intersection(piece.get("data-targets", "").split())
        for promotion in (promotions if "data-promotes" in piece else [""])
    ]


def _filled(fields, move, numbers):
    """Yield each way to fill the fields with parts of the move. A number is used only once."""
    if not fields:
        yield {}
        return
    (name, control), *rest = fields
    for value in _values(control, move, numbers):
        left = list(numbers)
        if value in left:
            left.remove(value)
        yield from ({name: value} | others for others in _filled(rest, move, left))


def _values(control, move, numbers):
    """Return the parts of the move that this field would take."""
    if isinstance(control, list):
        return [value for value in control if value in move]
    if control.get("type") == "number":
        low, high = float(control.get("min", "-inf")), float(control.get("max", "inf"))
        values = [number for number in numbers if low <= float(number) <= high]
    else:
        lengths = range(int(control.get("minlength", 1)), int(control.get("maxlength", 999)) + 1)
        texts = [move.strip("[]"), move, *re.findall(r"\w+", move)]
        values = [text for text in texts if len(text) in lengths]
    return list(dict.fromkeys(values + [""] * ("required" not in control)))
