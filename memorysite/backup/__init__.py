"""Backups of a whole installation, and restoring them."""
