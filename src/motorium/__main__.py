"""`python -m motorium`."""

from motorium.services.cli.main import main

if __name__ == "__main__":
    main()
