from django import template

from campaigns.queries.damage import is_readable

register = template.Library()
register.filter(is_readable)
