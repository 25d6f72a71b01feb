from django import template

from matches.pages import miniatures

register = template.Library()
register.simple_tag(miniatures.of_game, name="game_picture")
register.simple_tag(miniatures.of_match, name="match_picture")
