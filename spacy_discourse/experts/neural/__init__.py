"""The exported network and the experts that read its heads."""
