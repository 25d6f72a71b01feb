"""Every change to a match. Views, sockets and tasks call these, and hold no rules themselves."""
