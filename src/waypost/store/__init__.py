"""Locked, validated and atomic access to state files, with backups and history."""
