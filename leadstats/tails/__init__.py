"""Power-law fits of histograms, and the tests that judge them."""
