"""What a plugin declares. Importing this loads no numerical library."""

from nystkit.plugin.analyser import Analyser, MeasureSpec, Needs
from nystkit.plugin.descriptor import NoParameters, parameter
from nystkit.plugin.hooks import API_VERSION, hookimpl
from nystkit.plugin.preprocessor import Preprocessor
from nystkit.plugin.reader import Head, Reader

__all__ = [
    "API_VERSION",
    "Analyser",
    "Head",
    "MeasureSpec",
    "Needs",
    "NoParameters",
    "Preprocessor",
    "Reader",
    "hookimpl",
    "parameter",
]
