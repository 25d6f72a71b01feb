"""Games of bargaining, bidding and trust."""
