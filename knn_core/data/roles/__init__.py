"""What each column is for: the target, a feature, a mark of the test rows, or nothing."""
