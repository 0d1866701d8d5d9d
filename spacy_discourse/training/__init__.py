"""Training and export. Nothing outside this package imports torch."""
