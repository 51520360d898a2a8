"""From words to rewards: the Motion Descriptor, the Reward Coder and the interpreter."""
