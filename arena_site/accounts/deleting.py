"""Deleting an account. Its page, the admin and `arena delete-account` all call this."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from agents import erasing, sign_ins
from agents.models import Player
from competitions.actions import erasing as competitions
from leaderboard.citing import snapshots
from leaderboard.models import Refresh
from matches.actions import banning
from matches.models import Report
from matches.records import sent_prompts
from tournaments import actions
from tournaments import erasing as runs
from tournaments.models import Run, RunStatus


def delete(account: User) -> None:
    """Erase the account, and keep its matches under neutral names.

    Its players lose their matches in progress. The account itself goes last, so that its owner can
    try again if this is cut short.
    """
    names = {player.pk: erasing.neutral_name() for player in account.players.listed()}
    _stop_playing(account)
    for run in Run.objects.filter(contestants__model__in=names).distinct():
        runs.erase_models(run, names)
    with transaction.atomic():
        account.refresh_from_db(from_queryset=User.objects.select_for_update(no_key=True))
        players = account.players.listed().select_for_update(no_key=True).order_by("pk")
        renamings = {
            player.slug: _erase(player, names.get(player.pk) or erasing.neutral_name())
            for player in players
        }
        snapshots.rename_players(renamings)
        competitions.leave_all(account, renamings)
        erasing.erase_account(account)
        _forget_in_the_admin(account)
        Refresh.objects.update(newest_result=-1)
    sign_ins.end_all([account])
    _stop_playing(account)  # Another of its tabs may have started something meanwhile.


def _stop_playing(account: User) -> None:
    account.players.listed().update(retired=True)
    for run in account.runs.filter(status=RunStatus.RUNNING):
        actions.stop(run)
    banning.remove_from_play(list(account.players.listed()), "withdrawn")


def _erase(player: Player, name: str) -> erasing.Renamed:
    player.prompt_is_public |= bool(player.has_standard_prompt)  # That prompt is ours.
    if not player.prompt_is_public:
        sent_prompts.erase(player)
    own_reports = Report.objects.filter(summary=Report.summary_by(player.name))
    own_reports.update(summary=Report.summary_by(name))
    renamed = erasing.erase_player(player, name)
    _forget_in_the_admin(player)
    return renamed


def _forget_in_the_admin(row: User | Player) -> None:
    """Rename a row in the admin's history, whose messages may name the account too."""
    kind = ContentType.objects.get_for_model(row)
    entries = LogEntry.objects.filter(content_type=kind, object_id=str(row.pk))
    entries.update(object_repr=str(row), change_message="")
