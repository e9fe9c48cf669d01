import sys

from sensa_tray.cli import main

sys.exit(main())
