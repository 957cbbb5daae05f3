"""What every layer needs: kernels, threads, memory, progress and safe file writing."""
