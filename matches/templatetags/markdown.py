from django import template

from arena_lib import markdown

register = template.Library()
register.filter("as_text", markdown.as_text)
