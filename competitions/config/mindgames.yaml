# The format of the MindGames challenge at NeurIPS 2025: two tracks, two divisions, a qualifying
# ladder and a final. The tracks are the ones that textarena.make_mgc_online() queues for.
# The numbers are a starting point, and not the challenge's own.
name: MindGames
slug: mindgames
rules: |
  Build an agent that reasons about other minds. It plays text games against other teams' agents.

  The Efficient division is for models of up to 8 billion parameters. Unlimited has no such limit.
  Both divisions meet on the qualifying ladder, and each has its own final.
max_entries: 4
embargo: true
divisions: [Unlimited, Efficient]
license: CC BY 4.0
tracks:
  - name: Social Deduction
    games: [SecretMafia-v0]
    min_matches: 30
  - name: Generalization
    games: [Codenames-v0, ColonelBlotto-v0, ThreePlayerIPD-v0]
    min_matches: 30
phases:
  - name: Qualifying
    format: ladder
    # opens: 2027-07-07
    # closes: 2027-10-07 23:59
  - name: Final
    format: final
    # opens: 2027-10-20 09:00
    top: 8
    matches: 24
    hide_standings: true
