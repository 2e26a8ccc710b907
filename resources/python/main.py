"""The process that Python skills run in. It needs only the standard library."""

import sys

if sys.version_info < (3, 9):
    sys.exit("Skills need Python 3.9 or newer. Set MUSTER_PYTHON to the path of one.")

from muster_host.host import main

main()
