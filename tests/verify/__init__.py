"""The whole product under strain. `make verify` runs these at length, and CI briefly."""
