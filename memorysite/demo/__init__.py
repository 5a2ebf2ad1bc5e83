"""An invented support desk, played through the real pipeline."""
