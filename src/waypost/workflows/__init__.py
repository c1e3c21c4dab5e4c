"""The workflows, the Protocol that they fit and the registry that names them."""
