"""Every route, tried by those who must not read a seat's replies before the release."""

import io
import itertools
import json
import re
import zipfile
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from agents.models import Call
from competitions.records import dataset, embargo
from matches.actions import ending
from matches.actions.moving import submit_move
from matches.records import exports, sent_prompts
from matches.records.private_prompts import ANYBODY
from matches.records.selection import Selection
from tests.harness.cups import FINAL, LADDER
from tests.harness.routes import routes, stored, text_of

pytestmark = pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")

SECRETS = ["a-thought", "a-reasoning", "a-prompt", "a-mistake"]


def play(match):
    """Each seat's first reply is invalid, and its second is its first move."""
    for seat, move in zip(match.seats.all(), ("[A20 B0 C0]", "[A7 B7 C6]"), strict=True):
        mark = seat.player.name[0]
        submit_move(seat, 1, f"[{mark}-mistake]")
        match.refresh_from_db()
        sent_prompts.PromptWriter().store(
            match, seat.number, [{"role": "user", "content": f"{mark}-prompt"}]
        )
        where = {"match_id": match.pk, "move_number": match.move_count + 1, "lineage": 0}
        Call.objects.create(player=seat.player, reasoning=f"{mark}-reasoning", **where)
        submit_move(seat, 2, f"<think>{mark}-thought</think> {move}")


def staged(new_cup, **changes):
    """In each phase one match has ended. The final's other one, of the same deal, is live."""
    cup = new_cup(["ColonelBlotto-v0"], phases=[LADDER, FINAL | {"deals": "mirrored"}], **changes)
    players, matches = cup.entries("a1 b1"), []
    for number in range(3):
        matches += cup.pair(*players)
        play(matches[-1])
        if number < 2:
            cup.win(matches[-1], players[0])
        if number == 0:
            cup.advance()
    return SimpleNamespace(cup=cup, matches=matches, seed=str(matches[-1].seed))


def everything_shown(client, stage, headers=None):
    cup = stage.cup
    values = {
        "match_id": [match.pk for match in stage.matches],
        "extension": ["json", "pgn"],
        "slug": ["a1", "b1"],
        "player_id": list(stage.matches[0].seats.values_list("player", flat=True)),
        "competition": ["cup"],
        "team_id": [cup.team("A").pk],
        "game_id": ["ColonelBlotto-v0"],
    }
    replays = [f"?turn={turn}&as={seat}" for turn in range(1, 5) for seat in ("all", "0", "1")]
    form = {"action": "release", "reason": "Why not?", "nominate": "boards", "entry": 1}
    for route in sorted(set(routes()) - {"/accounts/logout/"}):
        if route.startswith(("/admin/", "/accounts/")) and route.count("/") > 3:
            continue  # tests/arena_site/test_access.py shows that these are closed.
        names = re.findall(r"<(\w+)>", route)
        for chosen in itertools.product(*(values.get(name, [1]) for name in names)):
            path = re.sub(r"<\w+>", "{}", route).format(*chosen)
            queries = ["?ladder=cup-phase-2"] * route.startswith(("/api/", "/matches/", "/leader"))
            queries += replays * (route == "/matches/<match_id>/")
            answers = [client.get(path + query, headers=headers) for query in ("", *queries)]
            if "competition" in names:
                answers.append(client.post(path, form, headers=headers))
            for answer in answers:
                assert answer.status_code < 500 or path == "/healthz", path
                yield path, text_of(answer)


@pytest.mark.django_db(transaction=True)  # Downloads read on a thread of their own.
@pytest.mark.parametrize("reader", ["visitor", "rival", "other organiser"])
def test_no_route_shows_embargoed_text_or_a_seed_that_is_used_again(client, new_cup, reader):
    stage, headers = staged(new_cup), {}
    if reader == "rival":
        client.force_login(stage.cup.member("B"))
        headers["Authorization"] = f"Bearer {stage.cup.keys['B']}"
    elif reader == "other organiser":
        client.force_login(new_cup(slug="other").organiser)
    before, seen = stored(), ""
    for path, text in everything_shown(client, stage, headers):
        assert not [each for each in (*SECRETS, stage.seed) if each in text], path
        seen += text
    assert stored() == before
    own = [secret.replace("a-", "b-") in seen for secret in SECRETS]
    assert own == [reader == "rival"] * 4  # So the walk would notice a secret.


def test_a_team_replays_its_own_seat_and_an_organiser_everything(client, new_cup):
    stage = staged(new_cup)
    first, second, _ = (f"/matches/{match.pk}/" for match in stage.matches)
    bearer = {"Authorization": f"Bearer {stage.cup.keys['A']}"}
    by_key = client.get(f"/api/v1{first[:-1]}", headers=bearer).text
    assert ("a-thought" in by_key, "b-thought" in by_key) == (True, False)
    client.force_login(stage.cup.member("A"))
    assert "a-thought" in client.get(first).text
    assert str(stage.matches[0].seed) in client.get(first).text
    lines = b"".join(embargo.transcripts_of(stage.cup.team("A"), ANYBODY)).splitlines()
    assert [len(json.loads(line)["turns"]) for line in lines] == [2, 2]
    client.force_login(stage.cup.organiser)
    for path in (second, f"{second}game.json", f"/api/v1{second[:-1]}"):
        assert all(each in client.get(path).text for each in ("a-thought", "b-thought", stage.seed))


def test_with_no_embargo_only_a_deal_that_is_used_again_is_withheld(client, new_cup):
    stage = staged(new_cup, embargo=False)

    def exported():
        return b"".join(exports.transcripts_jsonl(Selection())).decode()

    assert (exported().count("\n"), stage.seed in exported()) == (1, False)
    ending.leave(stage.matches[-1].seats.first())
    stage.cup.tick()
    assert (exported().count("\n"), stage.seed in exported()) == (3, True)


def test_a_release_publishes_the_matches_and_frees_the_entries(client, new_cup):
    stage = staged(new_cup)
    stage.cup.act(client, "release")
    for path in (f"/matches/{stage.matches[0].pk}/", f"/api/v1/matches/{stage.matches[1].pk}"):
        assert all(each in client.get(path).text for each in ("a-thought", "b-reasoning"))
    assert "Voided the matches in progress (1)." in stage.cup.record()
    (match,) = stage.cup.pair(*(seat.player for seat in stage.matches[0].seats.all()))
    assert match.ladder_id == "open"
    stage.cup.act(client, "release", 400)


def test_a_release_with_a_phase_to_come_must_be_asked_for(client, new_cup):
    cup = new_cup(phases=[LADDER, FINAL])
    assert "final has not been played" in cup.act(client, "release", 400).text
    cup.act(client, "release", early="on")
    cup.act(client, "advance", 400)
    assert [phase.state for phase in cup.stored.phases.all()] == ["closed", "pending"]


@pytest.fixture
def released(client, new_cup, tmp_path):
    cup = staged(new_cup).cup
    cup.act(client, "notice", text="=cmd()")
    cup.act(client, "release")
    (tmp_path / "cup.zip").write_bytes(b"".join(dataset.as_zip(cup.stored)))
    zipfile.ZipFile(tmp_path / "cup.zip").extractall(tmp_path / "cup")
    return cup


def reproduce(path):
    call_command("standings", path, "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def test_one_command_gives_the_standings_again_from_the_data_set(client, released, tmp_path):
    for path in ("cup.zip", "cup", ".", "cup/standings/phase-2-track-1.json"):
        assert reproduce(tmp_path / path)["tables"][-1]["items"] == released.standings(client)
    assert "arena standings cup.zip" in (tmp_path / "cup/README.md").read_text()
    assert "a-thought" in (tmp_path / "cup/phase-2/matches.jsonl").read_text()
    assert (tmp_path / "cup/phase-1/results.csv").read_text().count("\n") == 3
    assert ",'=cmd()" in (tmp_path / "cup/record.csv").read_text()


def test_a_data_set_that_was_altered_or_damaged_is_refused(released, tmp_path):
    file = tmp_path / "cup/standings/phase-2-track-1.json"
    contest = json.loads(file.read_text())
    contest["fits"][0]["results"]["ColonelBlotto-v0"]["rank"].reverse()
    file.write_text(json.dumps(contest))
    (tmp_path / "short.zip").write_bytes((tmp_path / "cup.zip").read_bytes()[:900])
    causes = {
        "cup": "differ from the published standings: final, boards",
        "short.zip": "damaged or cut short",
        "cup/README.md": "not a standings file",
        "cup/phase-1": "has 1 to 100 files like standings/",
        "absent.zip": "No such file",
    }
    for path, cause in causes.items():
        with pytest.raises(CommandError, match=cause):
            reproduce(tmp_path / path)
