"""The plugins that ship with nystkit. They use only the public names of the core."""
