"""The research verbs, as the registry names them."""

from waypost.workflows.research.verbs.framing import frame
from waypost.workflows.research.verbs.projects import workspace
from waypost.workflows.research.verbs.review import claims, export, metadata

__all__ = ["claims", "export", "frame", "metadata", "workspace"]
