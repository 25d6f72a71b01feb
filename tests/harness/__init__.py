"""Real servers, clients and browsers on loopback, and a stand-in model endpoint."""
