"""What a plugin needs to show something in a browser. It loads Jinja, so import it late."""

from scop_core.html.beliefs import belief_plots
from scop_core.html.plot import Plot, date_ticks
from scop_core.html.templates import STYLESHEET, templates_of

__all__ = ["STYLESHEET", "Plot", "belief_plots", "date_ticks", "templates_of"]
