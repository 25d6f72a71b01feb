"""Template tags by which a page offers only the games that can be played."""

from django import template

from matches.matchmaking import queue, switches

register = template.Library()
register.simple_tag(switches.switched_off)
register.filter("why_closed", queue.why_closed)
