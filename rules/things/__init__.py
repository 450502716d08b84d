"""Things: what they are, what they weigh and cost, and which of them someone has in use."""
