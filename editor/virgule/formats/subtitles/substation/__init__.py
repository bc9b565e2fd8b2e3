"""Advanced SubStation Alpha, and the SubStation Alpha before it."""
