"""`python -m playproof`"""

from playproof._cli import main

main()
