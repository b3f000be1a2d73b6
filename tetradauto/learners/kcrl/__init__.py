"""KCRL: reinforcement learning of a graph, with knowledge in the reward (Hasan and Gani, 2022)."""
