import psycopg
import pytest

from arena_lib import prepared


def test_a_statement_first_run_on_an_empty_table_stops_scanning_it_once_it_has_grown(
    postgres, monkeypatch
):
    find = "SELECT id FROM things WHERE id = ANY(%s)"
    scanned = "SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = 'things'"

    def rows_scanned_for(ids):
        before = prepared.execute(database, scanned, [])[0][0]
        assert sorted(prepared.execute(database, find, [ids])) == [(each,) for each in ids]
        return prepared.execute(database, scanned, [])[0][0] - before

    monkeypatch.setattr(prepared, "PLAN_SECONDS", 3600)
    with psycopg.connect(postgres.new_database()) as database:
        database.execute("CREATE TABLE things (id bigint PRIMARY KEY); ANALYZE things")
        for _ in range(10):
            prepared.execute(database, find, [[1]])
        database.execute("INSERT INTO things SELECT generate_series(1, 50000)")

        assert rows_scanned_for([1, 2]) == 50000
        monkeypatch.setattr(prepared, "PLAN_SECONDS", 0)
        assert rows_scanned_for([1, 2]) == 0


def test_a_lost_connection_is_an_outage_whether_sending_or_reading_finds_it(postgres):
    url, echo = postgres.new_database(), "SELECT %s::text"
    reading, sending = (psycopg.connect(url, autocommit=True) for _ in range(2))
    for database in (reading, sending):
        assert prepared.execute(database, echo, ["up"]) == [("up",)]
    with pytest.raises(psycopg.errors.DivisionByZero):
        prepared.execute(reading, "SELECT 1 / 0", [])
    postgres.stop()
    postgres.start()

    for database, text in ((reading, "short"), (sending, "long" * 10_000)):
        with database, pytest.raises(psycopg.OperationalError):
            prepared.execute(database, echo, [text])
