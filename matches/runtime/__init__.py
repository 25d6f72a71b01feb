"""What keeps matches going: clocks, heartbeats, waking sockets, and house players' turns."""
