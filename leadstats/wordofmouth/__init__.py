"""The word-of-mouth measurements of Huang et al. 2012."""
