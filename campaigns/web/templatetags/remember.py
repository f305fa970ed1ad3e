"""`{% remember which… given input… %}`: a part of a page that is rendered once for its inputs.

Between them, the two lists name all that the part shows, and a copy is kept for each `which`.
`campaign.revision` stands for the campaign's rows. No such part may hold a form's token.
"""

from dataclasses import dataclass

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils.translation import get_language

from campaigns.queries import memo

register = template.Library()


@dataclass(eq=False)
class Remembered(template.Node):
    nodelist: NodeList
    which: list[FilterExpression]
    given: list[FilterExpression]

    def render(self, context: template.Context) -> str:
        if (campaign := memo.being_read()) is None:
            return self.nodelist.render(context)
        name = self, campaign.pk, *(each.resolve(context) for each in self.which)
        inputs = get_language(), campaign.snapshot_id, *(e.resolve(context) for e in self.given)
        return memo.recall(name, inputs, lambda: self.nodelist.render(context))


@register.tag
def remember(parser: Parser, token: Token) -> Remembered:
    words = token.split_contents()
    middle = words.index("given")
    which, given = (
        [*map(parser.compile_filter, w)] for w in (words[1:middle], words[middle + 1 :])
    )
    nodelist = parser.parse(("endremember",))
    parser.delete_first_token()
    return Remembered(nodelist, which, given)
