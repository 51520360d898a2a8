"""RoboTokens: a robot and its movement in one canonical form."""
