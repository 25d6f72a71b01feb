from arena_games.command import main

main()
