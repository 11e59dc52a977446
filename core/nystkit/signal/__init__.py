"""Array tools shared by the core and the plugins. None reaches across a gap or fills one."""
