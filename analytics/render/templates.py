"""Pages of HTML, from a template that lies beside the module that fills it."""

from importlib.resources import files

import jinja2


def filled(package: str, name: str, /, **values: object) -> str:
    """Every value is escaped, unless the template marks it safe."""
    text = files(package).joinpath(name).read_text(encoding="utf-8")
    page: jinja2.Template = jinja2.Template(text, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return page.render(**values)
