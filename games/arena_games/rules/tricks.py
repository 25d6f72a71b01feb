"""What trick-taking games share: a card is played by its position in the hand."""

PLAY_A_POSITION = {
    r"play:? ?(?:card )?#?(-?\d+)": "[play {}]",
    r"play:? ?((?:10|[2-9ajqk])[♠♥♦♣])": "[play {}]",  # Read only so that it is refused.
}
