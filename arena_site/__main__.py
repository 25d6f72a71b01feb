from arena_site.cli import main

main()
