from django import template

from arena_lib.game_titles import game_title

register = template.Library()
register.filter(game_title)
