from django import template

from arena_lib import moments

register = template.Library()
register.filter(moments.in_words)
