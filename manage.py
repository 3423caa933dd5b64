#!/usr/bin/env python3
from bookstore.cli import main

if __name__ == "__main__":
    main()
