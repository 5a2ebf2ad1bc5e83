SIGNAL_NAMES: tuple[str, ...] = ("meaning", "keywords", "speaker", "date")
