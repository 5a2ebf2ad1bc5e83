#!/usr/bin/env python
from memorysite.cli import main

if __name__ == "__main__":
    main()
