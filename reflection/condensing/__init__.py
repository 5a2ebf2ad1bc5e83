"""Writing one summary of a cluster of memories, and measuring it. Pure code, without Django."""
