"""The features and models of the two papers."""
