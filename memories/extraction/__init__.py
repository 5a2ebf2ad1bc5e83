"""From what was said to statements. No Django, and no heavy import until it is needed."""
