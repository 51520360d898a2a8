"""SayCan: the next skill is the one with the best language score times affordance."""
