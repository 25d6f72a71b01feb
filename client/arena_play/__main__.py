from arena_play.command import main

main()
