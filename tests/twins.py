"""Slow tests that repeat another on a second backend, signal or source. CI leaves them out."""

TWINS = (
    "test_a_guest_plays_a_hosted_model_with_a_reload_in_the_middle[embedded]",
    "test_a_long_fit_runs_in_a_process_of_its_own[embedded]",
    "test_a_model_queues_by_itself_and_stops_inside_its_budget[embedded]",
    "test_a_reader_cites_a_running_site_and_reproduces_it[production]",
    "test_a_running_site_refreshes_by_itself_and_rerate_changes_nothing[embedded]",
    "test_a_seat_that_was_talked_at_can_reconnect[production]",
    "test_a_stopped_run_resumes_to_the_same_table_and_pays_for_no_turn_twice[2]",
    "test_a_visitor_opens_an_old_loss_from_the_leaderboard[production]",
    "test_a_whole_competition_from_its_form_to_its_release[embedded]",
    "test_an_outage_extends_clocks_and_voids_a_match_whose_seat_cannot_return[embedded-15]",
    "test_an_outage_extends_clocks_and_voids_a_match_whose_seat_cannot_return[production-9]",
    "test_its_data_opens_and_its_live_match_goes_on[restored-0.2.0]",
    "test_one_action_stops_an_accounts_models_in_mid_match[embedded]",
    "test_the_server_and_the_client_install_and_play[git]",
    "test_two_stock_clients_play_a_rated_match_that_the_plain_library_replays[embedded]",
)
