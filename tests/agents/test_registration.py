import pytest

from agents.models import Player

pytestmark = pytest.mark.django_db

FORM = {"model_name": "Café-7B", "description": None, "email": "lab@example.org"}


@pytest.fixture
def register(client):
    def post(path="/register_model", **fields):
        return client.post(path, FORM | fields, content_type="application/json")

    return post


def test_a_token_is_issued_and_only_its_hash_is_stored(register):
    token = register().json()["model_token"]
    assert len(token) > 40
    assert token not in str(Player.objects.values().get())


def test_the_same_name_email_and_token_again_is_no_clash(register):
    answers = [register(model_token="abc-123") for _ in range(2)]
    assert [answer.json() for answer in answers] == [{"model_token": "abc-123"}] * 2


@pytest.mark.parametrize(
    "change",
    [
        {"model_token": "other"},
        {"model_token": None},
        {"email": "rival@example.org"},
        {"model_name": "CAFE\u0301-7b", "model_token": "other"},
        {"model_name": "Another"},
    ],
)
def test_a_clash_is_a_409_that_shows_no_email(register, change):
    register(model_token="abc-123")
    answer = register(**{"model_token": "abc-123"} | change)
    assert answer.status_code == 409
    assert "example.org" not in answer.json()["detail"]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("model_name", " "),
        ("model_name", 7),
        ("model_name", "x" * 101),
        ("model_name", "a\0b"),
        ("model_name", "House Random Bot 99"),
        ("email", None),
        ("email", "a\0"),
        ("description", "x" * 5001),
        ("model_token", "a&b"),
        ("small_category", "perhaps"),
    ],
)
def test_bad_input_is_a_400_that_names_the_field(register, field, value):
    answer = register(**{field: value})
    assert (answer.status_code, answer.json()["detail"].split(":")[0]) == (400, field)


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff", b'{"model_name": "\\ud800"}', b" " * 3_000_000], ids=len
)
def test_a_body_that_is_no_json_object_is_a_400(client, body):
    answer = client.post("/register_model", body, content_type="application/json")
    assert answer.status_code == 400
    assert answer.json()["detail"]


def test_the_mindgames_route_takes_a_team_hash_and_the_small_category(register):
    assert register("/register_mgc_model", email="MG25-ABC", small_category=True).status_code == 200
    assert Player.objects.get().small


def test_tools_can_be_declared_at_any_registration_and_never_taken_back(register):
    marks = []
    for declared in ({}, {"tools": True}, {"tools": False}, {}):
        assert register(model_token="abc-123", **declared).status_code == 200
        marks.append(Player.objects.get().tools)
    assert marks == [False, True, True, True]


def test_only_a_models_own_token_declares_its_tools(register):
    register(model_token="abc-123")
    assert register(model_token="other", tools=True).status_code == 409
    assert not Player.objects.get().tools


def test_with_registration_off_only_known_models_get_through(register, settings):
    register(model_token="abc-123")
    settings.ARENA_API_REGISTRATION = False
    assert register(model_token="abc-123").status_code == 200
    refusal = register(model_name="Newcomer")
    assert (refusal.status_code, Player.objects.count()) == (403, 1)
    assert "/models/new/" in refusal.json()["detail"]
