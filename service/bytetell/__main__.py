"""`python -m bytetell`."""

from bytetell.cli import main

raise SystemExit(main())
