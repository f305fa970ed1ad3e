from django.template import Origin, Template
from django.template.loaders import base, cached

from config.templating.nodes import PreparedNodes


class _Preparing(base.Loader):
    def get_template(self, template_name: str, skip: list[Origin] | None = None) -> Template:
        template = super().get_template(template_name, skip)
        # Django's own nodes say where in a template an error lies.
        if not self.engine.debug and template_name.endswith(".html"):
            partials = template.extra_data.get("partials", {})
            for each in (template, *partials.values()):
                each.nodelist = PreparedNodes.of(each.nodelist, self.engine)
        return template


class Loader(cached.Loader, _Preparing):
    """Prepares a page's template before the cache keeps it."""
