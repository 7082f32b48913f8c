"""Random people under random lamps. The networks saw nothing else."""
