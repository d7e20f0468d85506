from whichone.apps.cli import main

main()
