"""From experts' scores to decisions: mixing, tuning, and the search for senses and arguments."""
