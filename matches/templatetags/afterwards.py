from django import template

from matches.pages.rematches import rematch_for

register = template.Library()
register.simple_tag(rematch_for)
