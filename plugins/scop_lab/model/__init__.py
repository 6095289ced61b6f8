"""The simulated runner of Wang, Zhang, Kröse and van Hoof (2021), and the weeks they live in."""
