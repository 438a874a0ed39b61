"""REINFORCE with a Gaussian network policy and a value network, after Abe et al."""
