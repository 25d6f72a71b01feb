"""Every change to a competition. An action refuses with `RefusedError`, which users are shown."""
