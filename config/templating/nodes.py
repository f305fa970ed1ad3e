"""The commonest tags, as plain text or as functions of the context.

Any other tag, and any rare form of these, is left to Django's own node.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, singledispatch
from typing import Any, Self

from django.template import Context, Engine, Node, NodeList, VariableDoesNotExist
from django.template.base import FilterExpression, TextNode, VariableNode
from django.template.defaulttags import CommentNode, ForNode, IfNode, LoadNode, URLNode, WithNode
from django.template.library import SimpleNode
from django.template.loader_tags import BlockNode, IncludeNode
from django.templatetags.i18n import BlockTranslateNode, TranslateNode
from django.templatetags.static import StaticNode
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from config.templating.expressions import condition, getter, is_constant, printed
from gangs.routes import path_to

Renderer = Callable[[Any], str]
Step = str | Renderer

INDENTATION = re.compile(r"\n\s+")


class PreparedNodes(NodeList):
    """It keeps Django's nodes, among which `{% extends %}` looks for blocks."""

    engine: Engine

    @classmethod
    def of(cls, nodes: NodeList, engine: Engine) -> Self:
        blocks: list[Any] = nodes.get_nodes_by_type(BlockNode)
        for block in blocks:
            block.nodelist = cls._holding(block.nodelist, engine)
        return cls._holding(nodes, engine)

    @classmethod
    def _holding(cls, nodes: NodeList, engine: Engine) -> Self:
        prepared = cls(nodes)
        prepared.engine = engine
        return prepared

    @cached_property
    def _renderer(self) -> Renderer:
        return renderer(self, self.engine)

    def render(self, context: Context) -> SafeString:
        return SafeString(self._renderer(context))


def renderer(nodes: NodeList, engine: Engine) -> Renderer:
    """Neighbouring texts are joined, so that what remains is texts and functions by turns."""
    texts, functions = [""], []
    for each in (step(node, engine) for node in nodes):
        if isinstance(each, str):
            texts[-1] += each
        else:
            functions.append(each)
            texts.append("")
    opening, pairs = texts[0], list(zip(functions, texts[1:], strict=True))

    def render(context: Context) -> str:
        parts = [opening]
        for function, text in pairs:
            parts += function(context), text
        return "".join(parts)

    return render if pairs else lambda context: opening


@singledispatch
def step(node: Node, engine: Engine) -> Step:
    return node.render_annotated  # type: ignore[return-value]


@step.register
def _text(node: TextNode, engine: Engine) -> Step:
    """Indentation is a third of a page, and would all have to be compressed."""
    return INDENTATION.sub("\n", node.s)


@step.register
def _nothing(node: CommentNode | LoadNode, engine: Engine) -> Step:
    return ""


@step.register
def _value(node: VariableNode, engine: Engine) -> Step:
    get = getter(node.filter_expression)
    return lambda context: printed(get(context), context)


@step.register
def _if(node: IfNode, engine: Engine) -> Step:
    branches = [
        (None if test is None else condition(test), PreparedNodes._holding(nodes, engine))
        for test, nodes in node.conditions_nodelists
    ]

    def render(context: Context) -> str:
        for test, nodes in branches:
            try:
                is_met = test is None or test(context)
            except VariableDoesNotExist:
                continue
            if is_met:
                return nodes._renderer(context)
        return ""

    return render


@step.register
def _for(node: ForNode, engine: Engine) -> Step:
    get, names = getter(node.sequence, None), node.loopvars  # type: ignore[arg-type]
    body, empty = (renderer(each, engine) for each in (node.nodelist_loop, node.nodelist_empty))  # type: ignore[arg-type]

    def render(context: Any) -> str:
        found = get(context)
        items = [] if found is None else list(found)
        if node.is_reversed:
            items.reverse()
        scope: dict[str, Any] = {}
        context.dicts.append(scope)
        try:
            if not items:
                return empty(context)
            parts, count = [], len(items)
            loop = scope["forloop"] = {"parentloop": context.get("forloop", {})}
            for at, item in enumerate(items):
                loop["counter0"], loop["counter"] = at, at + 1
                loop["revcounter"], loop["revcounter0"] = count - at, count - at - 1
                loop["first"], loop["last"] = at == 0, at == count - 1
                if len(names) == 1:
                    scope[names[0]] = item
                    parts.append(body(context))
                else:
                    parts.append(_within(dict(zip(names, item, strict=True)), body, context))
            return "".join(parts)
        finally:
            context.dicts.pop()

    return render


def _within(scope: dict[str, Any], render: Renderer, context: Any) -> str:
    context.dicts.append(scope)
    try:
        return render(context)
    finally:
        context.dicts.pop()


def _scoped(values: Mapping[str, FilterExpression], render: Renderer) -> Renderer:
    getters = [(name, getter(each)) for name, each in values.items()]
    return lambda context: _within({name: get(context) for name, get in getters}, render, context)


@step.register
def _with(node: WithNode, engine: Engine) -> Step:
    return _scoped(node.extra_context, renderer(node.nodelist, engine))


@step.register
def _include(node: IncludeNode, engine: Engine) -> Step:
    name = node.template.var
    if node.isolated_context or not is_constant(node.template) or str(name).startswith("."):
        return node.render
    return _scoped(node.extra_context, engine.get_template(str(name)).render)


@step.register
def _static(node: StaticNode, engine: Engine) -> Step:
    return node.render(Context()) if is_constant(node.path) and not node.varname else node.render


@step.register
def _url(node: URLNode, engine: Engine) -> Step:
    if node.kwargs or node.asvar or not is_constant(node.view_name):
        return node.render
    name, getters = str(node.view_name.var), [getter(each) for each in node.args]
    return lambda context: printed(path_to(name, *[get(context) for get in getters]), context)


@step.register
def _translate(node: TranslateNode, engine: Engine) -> Step:
    if node.asvar or node.message_context or not is_constant(node.filter_expression):
        return node.render
    return node.render(Context())


@step.register
def _block_translate(node: BlockTranslateNode, engine: Engine) -> Step:
    if node.plural or node.asvar or node.message_context:
        return node.render
    original, names = node.render_token_list(node.singular)
    message = gettext(original)

    def render(context: Context) -> str:
        values = {name: printed(context.get(name, ""), context) for name in names}
        with suppress(KeyError, ValueError):
            return message % values
        return original % values

    return _scoped(node.extra_context, render)


@step.register
def _simple_tag(node: SimpleNode, engine: Engine) -> Step:
    if type(node) is not SimpleNode or node.kwargs or node.target_var:
        return node.render
    function, getters = node.func, [getter(each) for each in node.args]
    if node.takes_context:
        getters.insert(0, lambda context: context)

    def render(context: Context) -> str:
        output = function(*[get(context) for get in getters])
        if type(output) is SafeString or not context.autoescape:
            return output  # type: ignore[no-any-return]
        return conditional_escape(output)

    return render
