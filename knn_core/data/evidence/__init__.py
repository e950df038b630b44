"""Whether rows depend on each other: judged from names, and measured on a sample with k-NN itself."""
