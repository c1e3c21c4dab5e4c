"""Finding the project, the journal and the context meter. Standard library only."""
