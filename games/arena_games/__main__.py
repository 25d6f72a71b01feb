from arena_games.conformance.command import main

main()
