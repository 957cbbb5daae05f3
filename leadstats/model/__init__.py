"""The adaptive model of Zhou et al. 2011, and the baselines it is compared with."""
