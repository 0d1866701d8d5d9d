"""The experiments of the two papers, with their published figures beside ours."""
