"""Algorithm 1 of Lalanne et al. (2020), with the penalties and the atom length given by hand."""
