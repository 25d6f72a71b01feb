"""Nothing that is sent during a match holds the seed or another seat's secrets."""

import re

from arena_games import catalog
from matches.pages import miniatures
from tests.harness.clients import seated
from tests.harness.policies import first_listed


def public_faces(site, match_id):
    paths = [f"/matches/{match_id}/", f"/api/v1/matches/{match_id}", "/", "/play/", "/watch/"]
    pages = "\n".join(site.get(path).text for path in paths)
    for game in catalog.families():
        pages = pages.replace(miniatures.of_game(game.id), "")  # Pictures are from recordings.
    return pages


def test_liars_dice_shows_nobody_the_seed_or_the_other_hand(site):
    first, second = seated(site, "LiarsDice-v0")
    first.move("<think>I hold threes.</think> My private plan. [Bid: 1, 3]")
    second.game.expect("observation")
    public, match = public_faces(site, first.match_id), site.match(first.match_id)
    frames = ["\n".join(model.game.frames + model.queue_socket.frames) for model in (first, second)]
    first.game.send("leave")
    first.game.expect("game_over")
    ended = site.match(first.match_id)

    assert [len(re.findall("Your current Dice", seen)) for seen in (*frames, public)] == [1, 1, 0]
    for seen in (*frames, public):
        for secret in (str(ended["seed"]), "private plan", "threes", first.name, second.name):
            assert secret not in seen
    told = [
        {key: value for key, value in move.items() if value is not None} for move in match["moves"]
    ]
    assert told == [{"seat": 0, "action": "[Bid: 1, 3]"}]
    assert "private plan" in ended["moves"][0]["reply"]


def test_a_mafia_night_changes_nothing_that_the_public_or_the_village_can_see(site):
    mafioso, *others = seated(site, "SecretMafia-v0", 6)
    before = site.match(mafioso.match_id), site.get(f"/matches/{mafioso.match_id}/").text
    mafioso.move("Hush now. " + first_listed(mafioso.opening["observation"]))

    assert (site.match(mafioso.match_id), site.get(f"/matches/{mafioso.match_id}/").text) == before
    assert not re.search("Doctor|Detective|Villager|Hush", public_faces(site, mafioso.match_id))
    woken = []
    for other in others:
        other.game.send("ping")
        if other.game.receive()["command"] == "pong":
            try:
                other.game.receive(0.3)
            except TimeoutError:
                continue
        woken.append(" ".join(other.game.frames))
    (partner,) = woken
    assert "Your role: Mafia" in partner
    assert "Hush now." in partner
