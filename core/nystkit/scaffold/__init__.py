"""Writes the package that a lab starts its plugin from."""

from nystkit.scaffold.package import new_plugin

__all__ = ["new_plugin"]
